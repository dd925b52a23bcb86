/* The record is the transform and the scale as seven little-endian doubles, and then the system. */
#include "base/bytes.h"
#include "map/model.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/georeference.h>

#include <float.h>
#include <math.h>
#include <string.h>

fell_affine fell_affine_then(const fell_affine *first, const fell_affine *second)
{
    const fell_affine linear = {{0, 0}, second->across, second->down};
    return (fell_affine){fell_affine_apply(second, first->origin.x, first->origin.y),
                         fell_affine_apply(&linear, first->across.x, first->across.y),
                         fell_affine_apply(&linear, first->down.x, first->down.y)};
}

static double determinant_of(const fell_affine *a)
{
    return a->across.x * a->down.y - a->down.x * a->across.y;
}

fell_affine fell_affine_inverse(const fell_affine *a)
{
    const double determinant = determinant_of(a);
    fell_affine inverse = {{0, 0},
                           {a->down.y / determinant, -a->across.y / determinant},
                           {-a->down.x / determinant, a->across.x / determinant}};
    inverse.origin = fell_affine_apply(&inverse, -a->origin.x, -a->origin.y);
    return inverse;
}

static void pack_real(fell_record_packer *to, double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    fell_pack_number(to, (int32_t)(uint32_t)bits);
    fell_pack_number(to, (int32_t)(uint32_t)(bits >> 32));
}

static double unpack_real(fell_record_unpacker *from)
{
    uint64_t bits = (uint32_t)fell_unpack_number(from, INT32_MIN, INT32_MAX);
    bits |= (uint64_t)(uint32_t)fell_unpack_number(from, INT32_MIN, INT32_MAX) << 32;
    double number;
    memcpy(&number, &bits, sizeof number);
    from->failed |= !(fabs(number) <= DBL_MAX);
    return number;
}

fell_status fell_view_georeference(const fell_view *view, fell_georeference *reference,
                                   fell_error *err)
{
    *reference = (fell_georeference){.z_scale = 1};
    FELL_TRY(fell_view_record(view, FELL_RECORD_GEOREFERENCE, &reference->record, err));
    if (reference->record.size == 0)
        return FELL_OK;

    fell_record_unpacker from = {reference->record.data, reference->record.size, false};
    fell_affine *transform = &reference->transform;
    fell_coordinates *const parts[] = {&transform->origin, &transform->across, &transform->down};
    for (size_t i = 0; i < FELL_COUNT(parts); i++) {
        parts[i]->x = unpack_real(&from);
        parts[i]->y = unpack_real(&from);
    }
    reference->z_scale = unpack_real(&from);
    reference->system = fell_unpack_text(&from);
    if (!from.failed && determinant_of(transform) != 0)
        return FELL_OK;

    fell_view_release_record(view, &reference->record);
    reference->system = NULL;
    return FELL_FAIL(err, FELL_ERROR_INPUT, "the map's place on Earth is damaged");
}

fell_status fell_edit_set_georeference(fell_edit *edit, const fell_georeference *reference,
                                       fell_error *err)
{
    fell_record_packer to = {.allocator = &edit->map->store->allocator};
    const fell_affine *transform = &reference->transform;
    const fell_coordinates parts[] = {transform->origin, transform->across, transform->down};
    for (size_t i = 0; i < FELL_COUNT(parts); i++) {
        pack_real(&to, parts[i].x);
        pack_real(&to, parts[i].y);
    }
    pack_real(&to, reference->z_scale);
    fell_pack_text(&to, reference->system);

    const fell_status status = to.failed
                                   ? FELL_FAIL_MEMORY(err)
                                   : fell_edit_set_record(edit, FELL_RECORD_GEOREFERENCE,
                                                          to.bytes.items, to.bytes.count, err);
    fell_free(to.allocator, to.bytes.items);
    return status;
}

fell_status fell_edit_move_georeference(fell_edit *edit, const fell_affine *back, fell_error *err)
{
    fell_georeference reference;
    FELL_TRY(fell_view_georeference(&edit->view, &reference, err));
    if (!reference.system)
        return FELL_OK;

    reference.transform = fell_affine_then(back, &reference.transform);
    const fell_status status = fell_edit_set_georeference(edit, &reference, err);
    fell_view_release_record(&edit->view, &reference.record);
    return status;
}
