/* Each function says what one pixel of its result is. They run once for an image, not for a hex. */
#include "assets/wesnoth/graphics/functions.h"

#include <math.h>
#include <string.h>

enum {
    MAX_PIXELS = 1 << 24,
    MAX_NUMBER = 1 << 20,
    MAX_NUMBERS = 4,
    MAX_COLORS = 256,
    RED = 16,
    GREEN = 8,
    BLUE = 0,
    ALPHA = 24,
};

/* One function being applied: its inputs, and what its `prepare` worked out from them. */
struct fell_image_call {
    const char *name;
    const fell_image *image, *other;
    char **arguments;
    guint count;
    int32_t numbers[MAX_NUMBERS]; /* The arguments, or 0. */
    int32_t width, height;        /* Of the result. */
    double share;
    uint32_t from[MAX_COLORS], to[MAX_COLORS];
    size_t color_count;
};

static uint32_t pixel_of(const fell_image *image, int32_t x, int32_t y)
{
    return x >= 0 && y >= 0 && x < image->width && y < image->height
               ? image->pixels[(size_t)y * (size_t)image->width + (size_t)x]
               : 0;
}

static int32_t part(uint32_t color, int shift)
{
    return (int32_t)(color >> shift & 255);
}

static uint32_t join(int32_t red, int32_t green, int32_t blue, int32_t alpha)
{
    return (uint32_t)CLAMP(alpha, 0, 255) << ALPHA | (uint32_t)CLAMP(red, 0, 255) << RED |
           (uint32_t)CLAMP(green, 0, 255) << GREEN | (uint32_t)CLAMP(blue, 0, 255);
}

static uint32_t with_alpha(uint32_t color, int32_t alpha)
{
    return (color & 0xFFFFFF) | join(0, 0, 0, alpha);
}

/* The color beneath counts in full, however clear it is. */
static uint32_t lay_over(uint32_t under, uint32_t over)
{
    const int32_t alpha = part(over, ALPHA);
    if (alpha == 0)
        return under;
    int32_t mixed[3];
    for (int i = 0; i < 3; i++)
        mixed[i] = (part(over, 8 * i) * alpha + part(under, 8 * i) * (255 - alpha) + 127) / 255;
    return join(mixed[2], mixed[1], mixed[0], alpha + part(under, ALPHA) * (255 - alpha) / 255);
}

static bool never(fell_image_call *call)
{
    (void)call;
    return false;
}

static uint32_t blit(const fell_image_call *call, int32_t x, int32_t y)
{
    return lay_over(pixel_of(call->image, x, y),
                    pixel_of(call->other, x - call->numbers[1], y - call->numbers[2]));
}

static uint32_t mask(const fell_image_call *call, int32_t x, int32_t y)
{
    const uint32_t color = pixel_of(call->image, x, y);
    const uint32_t limit = pixel_of(call->other, x - call->numbers[1], y - call->numbers[2]);
    return with_alpha(color, MIN(part(color, ALPHA), part(limit, ALPHA)));
}

/* The last argument is a factor or a percentage. */
static bool read_share(fell_image_call *call)
{
    char *end;
    double share = g_ascii_strtod(call->arguments[call->count - 1], &end);
    share /= *end == '%' ? 100 : 1;
    call->share = share > 0 ? MIN(share, 255) : 0;
    return true;
}

static uint32_t fade(const fell_image_call *call, int32_t x, int32_t y)
{
    const uint32_t color = pixel_of(call->image, x, y);
    return with_alpha(color, (int32_t)(part(color, ALPHA) * call->share));
}

static uint32_t blend(const fell_image_call *call, int32_t x, int32_t y)
{
    const uint32_t color = pixel_of(call->image, x, y);
    const uint32_t tint =
        join(call->numbers[0], call->numbers[1], call->numbers[2], (int32_t)(call->share * 255));
    return with_alpha(lay_over(color, tint), part(color, ALPHA));
}

static bool size_crop(fell_image_call *call)
{
    call->width = call->numbers[2] > 0 ? call->numbers[2] : call->width;
    call->height = call->numbers[3] > 0 ? call->numbers[3] : call->height;
    return true;
}

static uint32_t crop(const fell_image_call *call, int32_t x, int32_t y)
{
    return pixel_of(call->image, x + call->numbers[0], y + call->numbers[1]);
}

static bool read_axes(fell_image_call *call)
{
    g_autofree char *axes = g_strjoinv(",", call->arguments);
    call->numbers[0] = !*axes || strstr(axes, "horiz");
    call->numbers[1] = strstr(axes, "vert") != NULL;
    return true;
}

static uint32_t flip(const fell_image_call *call, int32_t x, int32_t y)
{
    return pixel_of(call->image, call->numbers[0] ? call->width - 1 - x : x,
                    call->numbers[1] ? call->height - 1 - y : y);
}

static bool size_turn(fell_image_call *call)
{
    call->share = (call->count ? call->numbers[0] : 90) * G_PI / 180;
    const double across = fabs(cos(call->share));
    const double along = fabs(sin(call->share));
    call->width = (int32_t)lround(call->image->width * across + call->image->height * along);
    call->height = (int32_t)lround(call->image->width * along + call->image->height * across);
    return true;
}

static uint32_t turn(const fell_image_call *call, int32_t x, int32_t y)
{
    const double u = x + 0.5 - call->width / 2.0;
    const double v = y + 0.5 - call->height / 2.0;
    return pixel_of(
        call->image,
        (int32_t)floor(u * cos(call->share) + v * sin(call->share) + call->image->width / 2.0),
        (int32_t)floor(v * cos(call->share) - u * sin(call->share) + call->image->height / 2.0));
}

static bool size_scale(fell_image_call *call)
{
    double across = call->numbers[0] > 0 ? (double)call->numbers[0] / call->width : 1;
    double down = call->numbers[1] > 0 ? (double)call->numbers[1] / call->height : 1;
    if (strstr(call->name, "INTO"))
        across = down = MIN(across, down);
    call->width = MAX((int32_t)(call->width * across + 1e-6), 1);
    call->height = MAX((int32_t)(call->height * down + 1e-6), 1);
    return true;
}

static uint32_t scale_sharply(const fell_image_call *call, int32_t x, int32_t y)
{
    return pixel_of(call->image, (int32_t)((int64_t)x * call->image->width / call->width),
                    (int32_t)((int64_t)y * call->image->height / call->height));
}

/* The game steps through the image in whole 256ths of a pixel. */
static uint32_t scale(const fell_image_call *call, int32_t x, int32_t y)
{
    const fell_image *image = call->image;
    const double u = x * floor(256.0 * image->width / call->width) / 256;
    const double v = y * floor(256.0 * image->height / call->height) / 256;

    double sums[3] = {0};
    double alpha = 0;
    for (int corner = 0; corner < 4; corner++) {
        const fell_point at = {(int32_t)u + corner % 2, (int32_t)v + corner / 2};
        const uint32_t color =
            pixel_of(image, MIN(at.x, image->width - 1), MIN(at.y, image->height - 1));
        const double weight = (1 - fabs(at.x - u)) * (1 - fabs(at.y - v)) * part(color, ALPHA);
        alpha += weight;
        for (int i = 0; i < 3; i++)
            sums[i] += weight * part(color, 8 * i);
    }

    return alpha < 1 ? 0
                     : join((int32_t)(sums[2] / alpha), (int32_t)(sums[1] / alpha),
                            (int32_t)(sums[0] / alpha), (int32_t)lround(alpha));
}

/* ~R, ~G and ~B are ~CS for one channel. */
static bool read_one_shift(fell_image_call *call)
{
    const int32_t amount = call->numbers[0];
    for (int i = 0; i < 3; i++)
        call->numbers[i] = *call->name == "RGB"[i] ? amount : 0;
    return true;
}

static uint32_t shift(const fell_image_call *call, int32_t x, int32_t y)
{
    const uint32_t color = pixel_of(call->image, x, y);
    return join(part(color, RED) + call->numbers[0], part(color, GREEN) + call->numbers[1],
                part(color, BLUE) + call->numbers[2], part(color, ALPHA));
}

static int32_t weigh(uint32_t color, double red, double green, double blue)
{
    return (int32_t)(red * part(color, RED) + green * part(color, GREEN) +
                     blue * part(color, BLUE));
}

/* With a threshold, only black and white are left. */
static uint32_t gray(const fell_image_call *call, int32_t x, int32_t y)
{
    const uint32_t color = pixel_of(call->image, x, y);
    const int32_t light = weigh(color, 0.299, 0.587, 0.114);
    const int32_t level = *call->name == 'G' ? light : light < call->numbers[0] ? 0 : 255;
    return join(level, level, level, part(color, ALPHA));
}

static uint32_t sepia(const fell_image_call *call, int32_t x, int32_t y)
{
    const uint32_t color = pixel_of(call->image, x, y);
    return join(weigh(color, 0.393, 0.769, 0.189), weigh(color, 0.349, 0.686, 0.168),
                weigh(color, 0.272, 0.534, 0.131), part(color, ALPHA));
}

static bool has_whole_thresholds(fell_image_call *call)
{
    return call->count != 2 && call->count <= 3;
}

/* Inverts each channel that is above its threshold. */
static uint32_t negate(const fell_image_call *call, int32_t x, int32_t y)
{
    uint32_t color = pixel_of(call->image, x, y);
    for (int i = 0; i < 3; i++)
        if (call->count == 0 || part(color, RED - 8 * i) > call->numbers[call->count < 3 ? 0 : i])
            color ^= 255U << (RED - 8 * i);
    return color;
}

static bool read_channels(fell_image_call *call)
{
    for (guint i = 0; i < MAX_NUMBERS; i++) {
        const int letter = i < call->count ? *call->arguments[i] : 'a';
        call->numbers[i] = letter == 'r'   ? RED
                           : letter == 'g' ? GREEN
                           : letter == 'b' ? BLUE
                                           : ALPHA;
    }
    return true;
}

static uint32_t swap(const fell_image_call *call, int32_t x, int32_t y)
{
    const uint32_t color = pixel_of(call->image, x, y);
    return join(part(color, call->numbers[0]), part(color, call->numbers[1]),
                part(color, call->numbers[2]), part(color, call->numbers[3]));
}

static size_t read_colors(const char *list, uint32_t colors[MAX_COLORS])
{
    size_t count = 0;
    for (char *end; count < MAX_COLORS; list = end + strspn(end, " ,")) {
        colors[count] = (uint32_t)g_ascii_strtoull(list, &end, 16) & 0xFFFFFF;
        if (end == list)
            break;
        count++;
    }
    return count;
}

static bool read_palettes(fell_image_call *call)
{
    const size_t count = read_colors(call->arguments[0], call->from);
    const size_t new_count = read_colors(call->arguments[1], call->to);
    call->color_count = MIN(count, new_count);
    return true;
}

static int32_t brightness(uint32_t color)
{
    return (part(color, RED) + part(color, GREEN) + part(color, BLUE)) / 3;
}

/* The palette's first color becomes the range's middle. The others lean to one of its ends. */
static bool read_range(fell_image_call *call)
{
    enum {
        MIDDLE,
        LIGHTEST,
        DARKEST
    };

    uint32_t range[MAX_COLORS] = {0};
    read_colors(call->arguments[1], range);
    call->color_count = read_colors(call->arguments[0], call->from);

    const int32_t reference = brightness(call->from[0]);
    for (size_t i = 0; i < call->color_count; i++) {
        const int32_t own = brightness(call->from[i]);
        const bool is_dark = reference > 0 && own <= reference;
        const int32_t nearness =
            is_dark ? 255 * own / reference : 255 * (255 - own) / (255 - reference);
        call->to[i] =
            lay_over(range[is_dark ? DARKEST : LIGHTEST], with_alpha(range[MIDDLE], nearness));
    }
    return true;
}

static uint32_t recolor(const fell_image_call *call, int32_t x, int32_t y)
{
    const uint32_t color = pixel_of(call->image, x, y);
    for (size_t i = 0; i < call->color_count; i++)
        if (call->from[i] == (color & 0xFFFFFF))
            return with_alpha(call->to[i], part(color, ALPHA));
    return color;
}

static uint32_t back(const fell_image_call *call, int32_t x, int32_t y)
{
    return lay_over(join(call->numbers[0], call->numbers[1], call->numbers[2],
                         call->count > 3 ? call->numbers[3] : 255),
                    pixel_of(call->image, x, y));
}

static uint32_t wipe_alpha(const fell_image_call *call, int32_t x, int32_t y)
{
    return with_alpha(pixel_of(call->image, x, y), 255);
}

static uint32_t plot_alpha(const fell_image_call *call, int32_t x, int32_t y)
{
    const int32_t alpha = part(pixel_of(call->image, x, y), ALPHA);
    return join(alpha, alpha, alpha, 255);
}

const fell_image_function *fell_image_function_find(const char *name)
{
    static const fell_image_function functions[] = {
        {"NOP", 0, FELL_TAKES_TEXT, never, NULL},
        {"NO_TOD_SHIFT", 0, FELL_TAKES_TEXT, never, NULL},
        {"BLIT", 1, FELL_TAKES_IMAGE, NULL, blit},
        {"MASK", 1, FELL_TAKES_IMAGE, NULL, mask},
        {"O", 1, FELL_TAKES_TEXT, read_share, fade},
        {"CROP", 1, FELL_TAKES_TEXT, size_crop, crop},
        {"FL", 0, FELL_TAKES_TEXT, read_axes, flip},
        {"ROTATE", 0, FELL_TAKES_TEXT, size_turn, turn},
        {"SCALE", 1, FELL_TAKES_TEXT, size_scale, scale},
        {"SCALE_INTO", 1, FELL_TAKES_TEXT, size_scale, scale},
        {"SCALE_SHARP", 1, FELL_TAKES_TEXT, size_scale, scale_sharply},
        {"SCALE_INTO_SHARP", 1, FELL_TAKES_TEXT, size_scale, scale_sharply},
        {"CS", 1, FELL_TAKES_TEXT, NULL, shift},
        {"R", 1, FELL_TAKES_TEXT, read_one_shift, shift},
        {"G", 1, FELL_TAKES_TEXT, read_one_shift, shift},
        {"B", 1, FELL_TAKES_TEXT, read_one_shift, shift},
        {"BLEND", 4, FELL_TAKES_TEXT, read_share, blend},
        {"PAL", 1, FELL_TAKES_PALETTES, read_palettes, recolor},
        {"RC", 1, FELL_TAKES_RANGE, read_range, recolor},
        {"GS", 0, FELL_TAKES_TEXT, NULL, gray},
        {"BW", 1, FELL_TAKES_TEXT, NULL, gray},
        {"SEPIA", 0, FELL_TAKES_TEXT, NULL, sepia},
        {"NEG", 0, FELL_TAKES_TEXT, has_whole_thresholds, negate},
        {"SWAP", 3, FELL_TAKES_TEXT, read_channels, swap},
        {"BG", 0, FELL_TAKES_TEXT, NULL, back},
        {"WIPE_ALPHA", 0, FELL_TAKES_TEXT, NULL, wipe_alpha},
        {"PLOT_ALPHA", 0, FELL_TAKES_TEXT, NULL, plot_alpha},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        if (strcmp(functions[i].name, name) == 0)
            return &functions[i];
    return NULL;
}

fell_status fell_image_function_apply(const fell_image_function *function, char **arguments,
                                      const fell_image *other, int64_t outer_work,
                                      fell_image **image, fell_error *err)
{
    fell_image_call call = {function->name,
                            *image,
                            other,
                            arguments,
                            g_strv_length(arguments),
                            .width = (*image)->width,
                            .height = (*image)->height};

    for (guint i = 0; i < MIN(call.count, MAX_NUMBERS); i++) {
        const int64_t number = g_ascii_strtoll(arguments[i], NULL, 10);
        call.numbers[i] = (int32_t)CLAMP(number, -MAX_NUMBER, MAX_NUMBER);
    }
    if (function->prepare && !function->prepare(&call))
        return FELL_OK;

    const int64_t work =
        (*image)->work + (other ? other->work : 0) + (int64_t)call.width * call.height;
    if (outer_work + work > MAX_PIXELS)
        return FELL_FAIL(err, FELL_ERROR_LIMIT,
                         "its functions go past the limit of %d pixels in all", MAX_PIXELS);

    uint32_t *pixels = g_new(uint32_t, (size_t)call.width * (size_t)call.height);
    uint32_t *to = pixels;
    for (int32_t y = 0; y < call.height; y++)
        for (int32_t x = 0; x < call.width; x++)
            *to++ = function->pixel(&call, x, y);

    fell_image_release(*image);
    *image = fell_image_wrap(call.width, call.height, pixels);
    (*image)->work = work;
    return FELL_OK;
}
