/* What the host's tests share: checks, and short ways to call the library. A helper that returns
 * an object ends the program if the call fails, and its caller releases the object. */
#ifndef HOST_H
#define HOST_H

#include "dxc.h"

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define CHECK_OK(status) CHECK((status) == STATUS_OK)
_Noreturn void fail(const char *file, int line, const char *condition);

/* Makes a list of arguments that ends with NULL. */
#define WORDS(...) ((const wchar_t *[]){__VA_ARGS__, NULL})

#define PIXEL_SHADER "float4 main(float4 c : COLOR) : SV_Target { return c * 2; }"

extern const char *library_path;
void open_library(void);
void close_library(void);

Status try_create(const Guid *class_id, const Guid *interface_id, Object **object);
Object *create(const Guid *class_id, const Guid *interface_id);
Object *query(Object *object, const Guid *interface_id);
int has_interface(Object *object, const Guid *interface_id);
unsigned long release(Object *object);

Object *copy_to_blob(const void *start, size_t size, uint32_t code_page);
const void *blob_pointer(Object *blob);
size_t blob_size(Object *blob);
int blob_equals(Object *blob, const void *start, size_t size);

/* Compiles with a new compiler object, as many hosts do, and returns the result. */
Object *compile_buffer(Buffer source, const wchar_t **words, Object *include_handler);
Object *compile(const char *source, const wchar_t **words);
/* Compiles a shader that must be right, and returns its object. */
Object *compile_to_object(const char *source, const wchar_t **words);

Status status_of(Object *result);
Object *output_of(Object *result, uint32_t kind);
int has_output(Object *result, uint32_t kind);
int output_contains(Object *result, uint32_t kind, const char *text);

/* An include handler of the host's. It has one file, and records the paths that it is asked for. */
typedef struct {
    Object object;
    unsigned long references;
    const wchar_t *path;
    Buffer contents;
    size_t thread;
    wchar_t asked[256];
} Handler;
Handler make_handler(const wchar_t *path, Buffer contents);

/* A test. Each list of tests ends with an empty one. */
typedef struct {
    const char *name;
    void (*run)(void);
} Test;
extern const Test COMPILE_TESTS[];
extern const Test BLOB_TESTS[];
extern const Test CONTAINER_TESTS[];
extern const Test PROCESS_TESTS[];

#endif
