/* The values of C4Script. */
#ifndef FELL_RECIPE_SCRIPT_VALUE_H
#define FELL_RECIPE_SCRIPT_VALUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * A value has its type in the high half. The low half is a number, or else one more than the index
 * of what the value refers to. Each distinct string is stored once. So a value is true if its low
 * half is not 0, and `==` compares all 64 bits.
 */
typedef uint64_t fell_value;

typedef enum fell_value_type {
    /* These count as numbers. */
    FELL_TYPE_INT,
    FELL_TYPE_BOOL,
    FELL_TYPE_NIL,
    FELL_TYPE_STRING = 4,
    FELL_TYPE_ARRAY,
    FELL_TYPE_PROPLIST,
    FELL_TYPE_FUNCTION,
    FELL_TYPE_PENDING, /* A `local` whose value is still to be worked out. No script sees one. */
} fell_value_type;

#define FELL_FALSE ((fell_value)FELL_TYPE_BOOL << 32)
#define FELL_NIL ((fell_value)FELL_TYPE_NIL << 32)

static inline fell_value fell_int(int32_t number)
{
    return (uint32_t)number;
}

static inline fell_value fell_bool(bool truth)
{
    return FELL_FALSE | truth;
}

static inline fell_value fell_reference(fell_value_type type, size_t index)
{
    return (fell_value)type << 32 | (index + 1);
}

static inline fell_value_type fell_type_of(fell_value value)
{
    return (fell_value_type)(value >> 32);
}

/* It holds for `a | b` just if it does for both. */
static inline bool fell_is_number(fell_value value)
{
    return value < (fell_value)FELL_TYPE_STRING << 32;
}

static inline bool fell_is_true(fell_value value)
{
    return (uint32_t)value != 0;
}

static inline int32_t fell_number(fell_value value)
{
    return (int32_t)(uint32_t)value;
}

/* For where the game takes anything but a number for 0. */
static inline int32_t fell_number_or_zero(fell_value value)
{
    return fell_is_number(value) ? fell_number(value) : 0;
}

static inline size_t fell_referent(fell_value value)
{
    return (size_t)(uint32_t)value - 1;
}

/* Such as "an array". */
static inline const char *fell_type_name(fell_value value)
{
    static const char *const names[] = {[FELL_TYPE_INT] = "an int",
                                        [FELL_TYPE_BOOL] = "a bool",
                                        [FELL_TYPE_NIL] = "nil",
                                        [FELL_TYPE_STRING] = "a string",
                                        [FELL_TYPE_ARRAY] = "an array",
                                        [FELL_TYPE_PROPLIST] = "a proplist",
                                        [FELL_TYPE_FUNCTION] = "a function",
                                        [FELL_TYPE_PENDING] = "nil"};
    return names[fell_type_of(value)];
}

#endif
