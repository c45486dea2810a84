// What every other header stands on: status codes, diagnostics and the context.
//
// Conventions of the whole API:
// - Metres, seconds and radians; +Y is up; right-handed; matrices are column-major.
// - A struct that begins with `size` must start from its SN_*_INIT macro, even if a call only writes to it.
//   A copy of one that the library lends, such as a model's material, needs `copy.size = sizeof copy`.
// - A NULL options pointer means the defaults. Any other pointer may be NULL only where its comment says so,
//   or where it is an array of no elements.
// - A member named `reserved` is room for later releases. Start its struct from its macro or its defaults, or
//   else from an initialiser, and leave that member alone. docs/installing.md says what those releases keep.
// - A call that can fail returns a status and, if `error` is not NULL, describes the failure there.
//   Its outputs are then NULL or zero.
// - What has `create` and `destroy` has one owner; what has `release` is counted. Both accept NULL.
//   `free` is for what the library has allocated inside a struct of the caller's.
#ifndef SINEW_BASE_H
#define SINEW_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SN_VERSION_STRING "0.1.0"

#if defined(__GNUC__)
#define SN_API __attribute__((visibility("default")))
#else
#define SN_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/// The index that refers to nothing.
#define SN_NONE UINT32_MAX

/// Every bit, for the masks of views, shadows, rays and queries.
#define SN_MASK_ALL 0xffffffffu

/// The stable code of an outcome. Calls return SN_OK or an error; warnings appear only in diagnostics.
typedef enum sn_status {
    SN_OK = 0,

    SN_ERROR_OUT_OF_MEMORY = 1,
    SN_ERROR_INVALID_ARGUMENT = 2,
    SN_ERROR_STALE_HANDLE = 3,
    SN_ERROR_LIMIT = 4, ///< Valid, but larger than a stated limit.
    SN_ERROR_CYCLE = 5, ///< Views sample one another's outputs.

    SN_ERROR_FILE_NOT_FOUND = 100,
    SN_ERROR_FILE_READ = 101,
    SN_ERROR_FILE_WRITE = 102,
    SN_ERROR_PATH_REFUSED = 103, ///< A URI leads somewhere that may not be read.

    SN_ERROR_UNKNOWN_FORMAT = 200,
    SN_ERROR_TRUNCATED = 201,
    SN_ERROR_SYNTAX = 202,
    SN_ERROR_UNSUPPORTED_VERSION = 203,
    SN_ERROR_UNSUPPORTED_EXTENSION = 204,
    SN_ERROR_MISSING_PROPERTY = 205,
    SN_ERROR_INVALID_VALUE = 206,
    SN_ERROR_BAD_REFERENCE = 207, ///< An index names something that does not exist.
    SN_ERROR_OUT_OF_BOUNDS = 208, ///< Data runs past the end of what holds it.
    SN_ERROR_COUNT_MISMATCH = 209,
    SN_ERROR_BAD_HIERARCHY = 210,
    SN_ERROR_BAD_IMAGE = 211,
    SN_ERROR_CORRUPT = 212,     ///< A binary file is not as it was written.
    SN_ERROR_CANNOT_HOLD = 213, ///< The format to be written has no way to say something.
    SN_ERROR_BAD_SOUND = 220,
    SN_ERROR_UNKNOWN_KEY = 230,
    SN_ERROR_SCRIPT = 240, ///< Lua raised an error.
    SN_ERROR_STRICT = 250, ///< A strict load met a warning.

    SN_ERROR_NO_DEVICE = 300,
    SN_ERROR_NO_DISPLAY = 301,
    SN_ERROR_DEVICE_MEMORY = 302,
    SN_ERROR_DEVICE_LOST = 303,
    SN_ERROR_DRIVER = 304,
    SN_ERROR_VALIDATION = 305,

    SN_WARNING_IMAGE_MISSING = 1000,
    SN_WARNING_IMAGE_UNREADABLE = 1001,
    SN_WARNING_IMAGE_SCALED = 1002,
    SN_WARNING_EXTENSION_IGNORED = 1003,
    SN_WARNING_WEIGHTS_NORMALIZED = 1004,
    SN_WARNING_WEIGHTS_ZERO = 1005,
    SN_WARNING_KEY_TIMES = 1006,
    SN_WARNING_ROTATION_NORMALIZED = 1007,
    SN_WARNING_PATH_REPAIRED = 1008,
    SN_WARNING_CONTENT_IGNORED = 1009, ///< Part of the file has no effect; the message says which.
    SN_WARNING_INTEGER_FORM = 1010,
    SN_WARNING_NOT_FINITE = 1011,
    SN_WARNING_INDICES_LEFT_OVER = 1012,
    SN_WARNING_CONVERTED = 1020, ///< The format to be written holds something in another form, or not at all.
    SN_WARNING_JOINTS_UNMATCHED = 1050,
    SN_WARNING_DEVICE_FALLBACK = 1100,
    SN_WARNING_VALIDATION = 1101,
    SN_WARNING_NO_SOUND = 1110,
    SN_WARNING_ASSET_MISSING = 1200, ///< It could not be loaded.
    SN_WARNING_ASSET_KEPT = 1201,    ///< Its file has changed and is bad, so the old one stays.
    SN_WARNING_SCRIPT_STOPPED = 1210,
    SN_WARNING_SCRIPT_OUTPUT = 1211, ///< No fault: what a script printed.
} sn_status;

/// The code as text, such as "bad-reference".
SN_API const char* sn_status_get_name(sn_status status);

/// True for the SN_WARNING_* codes.
SN_API bool sn_status_is_warning(sn_status status);

/// What happened and where. The strings are UTF-8 and may quote a file's own text.
typedef struct sn_diagnostic {
    sn_status code;
    uint32_t line;      ///< From 1; 0 when unknown.
    uint32_t column;    ///< From 1; 0 when unknown.
    char message[1024]; ///< One sentence that names the cause.
    char file[1024];    ///< Empty when no file is involved.
    char pointer[256];  ///< A JSON pointer such as /accessors/3, or empty.
} sn_diagnostic;

/// Writes "file:line:column: pointer: message", leaving out what is unknown and escaping control
/// characters, so that it is safe on a terminal. Cuts the text to `capacity` and returns `buffer`.
SN_API const char* sn_diagnostic_format(const sn_diagnostic* diagnostic, char* buffer, size_t capacity);

/// How much a file may ask for. Each is checked before the memory that it guards is allocated.
typedef struct sn_limits {
    uint64_t json_depth;    ///< Levels of nesting.
    uint64_t objects;       ///< Of any one kind.
    uint64_t joints;        ///< In one skin.
    uint64_t morph_targets; ///< In one mesh.
    uint64_t image_side;    ///< In pixels.
    uint64_t image_pixels;  ///< In one image.
    uint64_t decoded_bytes; ///< Companion files and decoded data together.
    uint64_t triangles;     ///< In one model, after instancing.
    uint64_t reserved[8];
} sn_limits;

// clang-format off
#define SN_LIMITS_INIT {256, 4000000, 65536, 65536, 32768, UINT64_C(1) << 28, UINT64_C(8) << 30, 1000000000, \
    {0}}
// clang-format on

/// A host's heap. Both functions may be called from any thread.
typedef struct sn_allocator {
    void* (*allocate)(void* user, size_t size, size_t alignment); ///< NULL when out of memory.
    void (*release)(void* user, void* memory, size_t size);
    void* user;
} sn_allocator;

/// Receives warnings and the driver's validation errors, from any thread. Without one they are dropped.
typedef struct sn_log {
    void (*write)(void* user, const sn_diagnostic* diagnostic);
    void* user;
} sn_log;

/// A host's job system. `run` calls job(data, i) once for every i below `count`, on any threads and in any
/// order, and returns when all have finished. `count` never exceeds the context's thread count. It must allow
/// calls from several threads at once, and from within a job; running the jobs one by one is always right.
typedef struct sn_scheduler {
    void (*run)(void* user, void (*job)(void* data, uint32_t index), void* data, uint32_t count);
    void* user;
} sn_scheduler;

typedef struct sn_context_options {
    size_t size;
    uint32_t thread_count;  ///< Threads that work, the caller's included. 0: one for each processor.
    sn_allocator allocator; ///< Zero: the C heap.
    sn_log log;
    sn_scheduler scheduler; ///< Zero: a built-in pool, whose threads start when first needed.
} sn_context_options;

// clang-format off
#define SN_CONTEXT_OPTIONS_INIT {sizeof(sn_context_options), 0, {NULL, NULL, NULL}, {NULL, NULL}, {NULL, NULL}}
// clang-format on

/// The heap, log and threads that everything else uses. Any thread may use it; it must outlive all that
/// was made with it.
typedef struct sn_context sn_context;

SN_API sn_status sn_context_create(const sn_context_options* options, sn_context** context,
                                   sn_diagnostic* error);
SN_API void sn_context_destroy(sn_context* context);

SN_API uint32_t sn_context_get_thread_count(const sn_context* context);

/// Bytes held by objects made with this context; zero once all are destroyed.
SN_API size_t sn_context_get_live_bytes(const sn_context* context);

/// Works on the items from `begin` up to `end`. `worker` is below the context's thread count, and no two
/// ranges of one loop run at the same time with the same `worker`, so it can index scratch memory.
typedef void sn_task(void* data, uint32_t begin, uint32_t end, uint32_t worker);

/// Runs `task` over `count` items in ranges of at most `grain`, and returns when all are done.
/// Allocates nothing. It may be nested, and called from several threads.
SN_API void sn_context_parallel_for(sn_context* context, uint32_t count, uint32_t grain, sn_task* task,
                                    void* data);

#ifdef __cplusplus
}
#endif

#endif
