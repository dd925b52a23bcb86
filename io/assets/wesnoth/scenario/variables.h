/* Finds the numbers that reach a position by way of WML's variables. */
#ifndef FELL_IO_ASSETS_WESNOTH_SCENARIO_VARIABLES_H
#define FELL_IO_ASSETS_WESNOTH_SCENARIO_VARIABLES_H

#include "assets/wesnoth/scenario/positions.h"

typedef struct fell_variable_flow fell_variable_flow;

/* The tree must outlive it. */
fell_variable_flow *fell_variable_flow_create(const fell_tree *tree);
void fell_variable_flow_destroy(fell_variable_flow *flow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_variable_flow, fell_variable_flow_destroy)

/* Notes the variables that one axis of a position reads. The attribute may be NULL. */
void fell_variable_flow_add_position(fell_variable_flow *flow, const fell_attribute *axis);
/* Notes what a tag puts in variables, or compares them with. */
void fell_variable_flow_add_tag(fell_variable_flow *flow, const fell_tag *tag);

/* Gives each such number as a position if its axis is known, and else as a doubt. */
void fell_variable_flow_visit(fell_variable_flow *flow, const fell_position_visitor *visitor);

#endif
