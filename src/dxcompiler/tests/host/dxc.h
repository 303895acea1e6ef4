/* The little of DXC's interfaces that a host in C needs. A method is called by its slot, which is
 * its index in the object's table of functions. */
#ifndef DXC_H
#define DXC_H

#include <stddef.h>
#include <stdint.h>
#include <wchar.h>

/* A status code. A failure has its top bit set. */
typedef uint32_t Status;
#define STATUS_OK 0U
#define STATUS_FALSE 1U
#define STATUS_NO_INTERFACE 0x80004002U
#define STATUS_FAIL 0x80004005U
#define STATUS_INVALID_ARGUMENT 0x80070057U
#define STATUS_NO_CLASS 0x80040154U
#define STATUS_DUPLICATE_PART 0x80AA0011U
#define STATUS_MISSING_PART 0x80AA0012U
#define IS_FAILURE(status) ((status) >> 31U)

#ifdef _WIN32
typedef int32_t Bool;
#define CODE_PAGE_WIDE 1200U
#else
typedef uint8_t Bool;
#define CODE_PAGE_WIDE 12000U
#endif
#define CODE_PAGE_UTF8 65001U

typedef struct {
    uint32_t data1;
    uint16_t data2;
    uint16_t data3;
    uint8_t data4[8];
} Guid;

typedef void (*Method)(void);

typedef struct {
    const Method *methods;
} Object;

typedef struct {
    const void *start;
    size_t size;
    uint32_t code_page;
} Buffer;

typedef struct {
    const wchar_t *name;
    const wchar_t *value;
} Define;

/* Gives the method in a slot, as a function that takes the object and then the listed types. */
#define METHOD(object, slot, Returned, ...) \
    ((Returned(*)(Object *, ##__VA_ARGS__))(object)->methods[slot])

#define FOURCC(text) \
    ((uint32_t)(text)[0] | (uint32_t)(text)[1] << 8U | (uint32_t)(text)[2] << 16U | \
     (uint32_t)(text)[3] << 24U)

/* The slots, with a line or two for each interface. */
enum { QUERY_INTERFACE, ADD_REF, RELEASE };
enum { BLOB_POINTER = 3, BLOB_SIZE, BLOB_ENCODING, BLOB_STRING, BLOB_LENGTH };
enum { RESULT_STATUS = 3, RESULT_PRIMARY_BLOB, RESULT_ERRORS, RESULT_HAS_OUTPUT, RESULT_OUTPUT,
       RESULT_COUNT, RESULT_KIND_AT, RESULT_PRIMARY_KIND };
enum { COMPILER3_COMPILE = 3, COMPILER3_DISASSEMBLE };
enum { COMPILER2_COMPILE = 3, COMPILER2_PREPROCESS, COMPILER2_DISASSEMBLE, COMPILER2_WITH_DEBUG };
enum { UTILS_SLICE = 3, UTILS_PIN, UTILS_MOVE, UTILS_COPY, UTILS_LOAD, UTILS_STREAM,
       UTILS_INCLUDE_HANDLER, UTILS_AS_UTF8, UTILS_AS_WIDE, UTILS_PART, UTILS_REFLECT,
       UTILS_BUILD_ARGUMENTS, UTILS_PDB_CONTENTS };
enum { ARGS_ARRAY = 3, ARGS_COUNT, ARGS_ADD, ARGS_ADD_UTF8, ARGS_ADD_DEFINES };
enum { BUILDER_LOAD = 3, BUILDER_ADD, BUILDER_REMOVE, BUILDER_SERIALIZE };
enum { VERSION_NUMBER = 3, VERSION_FLAGS, VERSION_COMMIT };
enum { VERSION3_STRING = 3 };
enum { VALIDATOR_VALIDATE = 3 };
enum { STREAM_READ = 3, STREAM_WRITE, STREAM_SEEK };

/* The kinds of output. */
enum { OUTPUT_OBJECT = 1, OUTPUT_ERRORS, OUTPUT_PDB, OUTPUT_HASH, OUTPUT_DISASSEMBLY, OUTPUT_HLSL,
       OUTPUT_TEXT, OUTPUT_REFLECTION, OUTPUT_ROOT_SIGNATURE };

#define GUID_OF(data1, data2, data3, ...) (&(const Guid){data1, data2, data3, {__VA_ARGS__}})

#define CLASS_COMPILER GUID_OF(0x73e22d93, 0xe6ce, 0x47f3, 0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0)
#define CLASS_UTILS GUID_OF(0x6245d6af, 0x66e0, 0x48fd, 0x80, 0xb4, 0x4d, 0x27, 0x17, 0x96, 0x74, 0x8c)
#define CLASS_VALIDATOR GUID_OF(0x8ca3e215, 0xf728, 0x4cf3, 0x8c, 0xdd, 0x88, 0xaf, 0x91, 0x75, 0x87, 0xa1)
#define CLASS_BUILDER GUID_OF(0x94134294, 0x411f, 0x4574, 0xb4, 0xd0, 0x87, 0x41, 0xe2, 0x52, 0x40, 0xd2)
#define CLASS_LINKER GUID_OF(0xef6a8087, 0xb0ea, 0x4d56, 0x9e, 0x45, 0xd0, 0x7e, 0x1a, 0x8b, 0x78, 0x06)

#define ID_UNKNOWN GUID_OF(0, 0, 0, 0xc0, 0, 0, 0, 0, 0, 0, 0x46)
#define ID_BLOB GUID_OF(0x8ba5fb08, 0x5195, 0x40e2, 0xac, 0x58, 0x0d, 0x98, 0x9c, 0x3a, 0x01, 0x02)
#define ID_BLOB_UTF8 GUID_OF(0x3da636c9, 0xba71, 0x4024, 0xa3, 0x01, 0x30, 0xcb, 0xf1, 0x25, 0x30, 0x5b)
#define ID_BLOB_WIDE GUID_OF(0xa3f84eab, 0x0faa, 0x497e, 0xa3, 0x9c, 0xee, 0x6e, 0xd6, 0x0b, 0x2d, 0x84)
#define ID_RESULT GUID_OF(0x58346cda, 0xdde7, 0x4497, 0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59)
#define ID_COMPILER2 GUID_OF(0xa005a9d9, 0xb8bb, 0x4594, 0xb5, 0xc9, 0x0e, 0x63, 0x3b, 0xec, 0x4d, 0x37)
#define ID_COMPILER3 GUID_OF(0x228b4687, 0x5a6a, 0x4730, 0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54)
#define ID_UTILS GUID_OF(0x4605c4cb, 0x2019, 0x492a, 0xad, 0xa4, 0x65, 0xf2, 0x0b, 0xb7, 0xd6, 0x7f)
#define ID_VALIDATOR GUID_OF(0xa6e82bd2, 0x1fd7, 0x4826, 0x98, 0x11, 0x28, 0x57, 0xe7, 0x97, 0xf4, 0x9a)
#define ID_BUILDER GUID_OF(0x334b1f50, 0x2292, 0x4b35, 0x99, 0xa1, 0x25, 0x58, 0x8d, 0x8c, 0x17, 0xfe)
#define ID_VERSION2 GUID_OF(0xfb6904c4, 0x42f0, 0x4b62, 0x9c, 0x46, 0x98, 0x3a, 0xf7, 0xda, 0x7c, 0x83)
#define ID_VERSION3 GUID_OF(0x5e13e843, 0x9d25, 0x473c, 0x9a, 0xd2, 0x03, 0xb2, 0xd0, 0xb4, 0x4b, 0x1e)

#endif
