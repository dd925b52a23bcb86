/*
 * What the user can ask for. One table row gives a command its action, keys, button, menu item,
 * tooltip, accessible name and line in the shortcuts window.
 */
#ifndef EDITOR_BASE_COMMANDS_H
#define EDITOR_BASE_COMMANDS_H

#include "base/library.h"

typedef struct editor_command {
    /* Such as "undo". "tool::brush" is one choice for "tool", and the first such is the default. */
    const char *name;
    const char *title;
    const char *keys; /* Such as "<Control>y|<Control><Shift>z". Text fields get keys first. */
    void (*run)(void *owner); /* After the choice or the switch has changed. May be NULL. */
    const char *icon;
    bool is_switch;
} editor_command;

typedef struct commands commands;

/* The actions are named "PREFIX.NAME". */
commands *commands_create(const char *prefix);
void commands_destroy(commands *set);
/* `table` is static and ends with {0}. `heading` is for the shortcuts window. */
void commands_add(commands *set, const char *heading, const editor_command *table, void *owner);

/* Makes the actions and keys work in `window`, or with NULL in none. */
void commands_attach(commands *set, GtkWidget *window);
/* While blocked, the user's requests are ignored. */
void commands_block(commands *set, bool is_blocked);
/* `name` may also be a single choice, such as "style::game", which then leaves menus. */
void commands_enable(commands *set, const char *name, bool is_enabled);

/* Disables commands for good, and takes them off the menus. `names` has spaces between them. */
void commands_hide(commands *set, const char *names);

/* NULL if there is no such command, or if it is hidden or disabled. */
const char *commands_title(const commands *set, const char *name);
void commands_run(commands *set, const char *name);
/* These change the state without running anything. */
void commands_choose(commands *set, const char *name, const char *choice);
void commands_switch(commands *set, const char *name, bool is_on);
/* Such as "brush" for "tool". It lasts until the next choice. */
const char *commands_choice(const commands *set, const char *name);
bool commands_is_on(const commands *set, const char *name);

/* Shows its icon, or else its title. */
GtkWidget *commands_button(const commands *set, const char *name);
/* A row of buttons for names with spaces between them. */
GtkWidget *commands_buttons(const commands *set, const char *names);
/* The same as a new menu, in which the name "|" starts a section. A name after "?" may be missing.
 */
GMenuModel *commands_menu(const commands *set, const char *names);
GtkWidget *commands_menu_button(const commands *set, const char *label, const char *names);

/* Appends GtkShortcutsGroups to a GtkBuilder text. */
void commands_describe(const commands *set, GString *xml);

#endif
