/* Tests of what the library does with a finished container. */
#include "host.h"

#include <string.h>

/* The offset and the size of a container's signature. */
enum { SIGNATURE_START = 4, SIGNATURE_SIZE = 16 };

static Buffer buffer_of(Object *blob) { return (Buffer){blob_pointer(blob), blob_size(blob), 0}; }

/* Finds a part of a container. Its start is null if there is none. */
static Buffer part_of(Object *container, const char *name) {
    Object *utils = create(CLASS_UTILS, ID_UTILS);
    Buffer whole = buffer_of(container);
    const void *start = NULL;
    uint32_t size = 0;
    Status status = METHOD(utils, UTILS_PART, Status, const Buffer *, uint32_t, const void **,
                           uint32_t *)(utils, &whole, FOURCC(name), &start, &size);
    CHECK(status == (start ? STATUS_OK : STATUS_MISSING_PART));
    release(utils);
    return (Buffer){start, size, 0};
}

/* Validates a container, and allows an edit in place. A failure must say what hlslc checks. */
static int is_valid(Object *container) {
    Object *validator = create(CLASS_VALIDATOR, ID_VALIDATOR);
    Object *result = NULL;
    CHECK_OK(METHOD(validator, VALIDATOR_VALIDATE, Status, Object *, uint32_t, Object **)(
        validator, container, 1, &result));
    int has_passed = status_of(result) == STATUS_OK;
    CHECK(has_passed || output_contains(result, OUTPUT_ERRORS, "hlslc does not validate DXIL"));
    release(result);
    release(validator);
    return has_passed;
}

static Object *load_into_builder(Object *container) {
    Object *builder = create(CLASS_BUILDER, ID_BUILDER);
    CHECK_OK(METHOD(builder, BUILDER_LOAD, Status, Object *)(builder, container));
    return builder;
}

static Status add_part(Object *builder, const char *name, Buffer contents) {
    Object *blob = copy_to_blob(contents.start, contents.size, 0);
    Status status = METHOD(builder, BUILDER_ADD, Status, uint32_t, Object *)(builder, FOURCC(name), blob);
    release(blob);
    return status;
}

static Status remove_part(Object *builder, const char *name) {
    return METHOD(builder, BUILDER_REMOVE, Status, uint32_t)(builder, FOURCC(name));
}

/* Releases the builder, and returns its container or NULL. */
static Object *finish(Object *builder) {
    Object *result = NULL;
    CHECK_OK(METHOD(builder, BUILDER_SERIALIZE, Status, Object **)(builder, &result));
    Object *container = status_of(result) == STATUS_OK ? output_of(result, OUTPUT_OBJECT) : NULL;
    release(result);
    release(builder);
    return container;
}

static void test_validator(void) {
    Object *container = compile_to_object(PIXEL_SHADER, WORDS(L"-Tps_6_0", L"-Vd"));
    CHECK(is_valid(container));
    Object *cut_short = copy_to_blob(blob_pointer(container), blob_size(container) - 1, 0);
    CHECK(!is_valid(cut_short));
    release(cut_short);

    unsigned char *bytes = (unsigned char *)blob_pointer(container);
    bytes[blob_size(container) - 9] ^= 1U;
    CHECK(!is_valid(container));

    /* Neither the validator nor the builder signs what comes to it unsigned. */
    static const unsigned char no_signature[SIGNATURE_SIZE] = {0};
    for (int index = 0; index < SIGNATURE_SIZE; index++) bytes[SIGNATURE_START + index] = 0;
    CHECK(!is_valid(container));
    CHECK(memcmp(bytes + SIGNATURE_START, no_signature, SIGNATURE_SIZE) == 0);
    Object *rebuilt = finish(load_into_builder(container));
    CHECK(!is_valid(rebuilt));
    release(rebuilt);
    release(container);
}

static void test_builder(void) {
    Object *container = compile_to_object(PIXEL_SHADER, WORDS(L"-Tps_6_0", L"-Zi", L"-Qembed_debug"));
    Object *builder = load_into_builder(container);
    release(container);
    CHECK_OK(remove_part(builder, "ILDB"));
    CHECK_OK(remove_part(builder, "STAT"));
    CHECK(remove_part(builder, "STAT") == STATUS_MISSING_PART);
    CHECK(remove_part(builder, "DXIL") == STATUS_INVALID_ARGUMENT);
    CHECK_OK(add_part(builder, "PRIV", (Buffer){"mine", 4, 0}));
    CHECK(add_part(builder, "PRIV", (Buffer){"more", 4, 0}) == STATUS_DUPLICATE_PART);

    container = finish(builder);
    CHECK(is_valid(container) && !part_of(container, "ILDB").start);
    Buffer private_data = part_of(container, "PRIV");
    CHECK(private_data.start && private_data.size == 4 && memcmp(private_data.start, "mine", 4) == 0);
    release(container);
}

static void test_root_signature(void) {
    Object *shader = compile_to_object("float4 c; float4 main() : SV_Target { return c; }",
                                       WORDS(L"-Tps_6_0"));
    const char *macros = "#define RIGHT \"CBV(b0)\"\n#define WRONG \"CBV(b1)\"";
    const wchar_t *names[] = {L"WRONG", L"RIGHT"};
    for (int is_right = 0; is_right < 2; is_right++) {
        Object *root = compile_to_object(macros, WORDS(L"-Trootsig_1_1", L"-E", names[is_right]));
        Object *builder = load_into_builder(shader);
        CHECK_OK(add_part(builder, "RTS0", part_of(root, "RTS0")));
        Object *joined = finish(builder);
        CHECK((joined != NULL) == is_right);
        if (joined) release(joined);
        release(root);
    }
    release(shader);
}

static void test_pdb(void) {
    /* The sources go in the PDB alone, since the object is what a host ships. */
    Object *shipped = compile_to_object(PIXEL_SHADER, WORDS(L"-Tps_6_0", L"-Zi"));
    CHECK(!part_of(shipped, "ILDB").start);
    release(shipped);

    Object *result = compile(PIXEL_SHADER, WORDS(L"-Tps_6_0", L"-Zi"));
    Object *pdb = output_of(result, OUTPUT_PDB);
    Object *utils = create(CLASS_UTILS, ID_UTILS);
    Object *digest = NULL;
    Object *container = NULL;
    CHECK_OK(METHOD(utils, UTILS_PDB_CONTENTS, Status, Object *, Object **, Object **)(
        utils, pdb, &digest, &container));
    CHECK(part_of(container, "ILDB").start);

    /* The hash has four bytes of flags before its digest. */
    Object *hash = output_of(result, OUTPUT_HASH);
    CHECK(blob_equals(digest, (const char *)blob_pointer(hash) + 4, 16));
    Object *objects[] = {hash, container, digest, utils, pdb, result, NULL};
    for (Object **object = objects; *object; object++) release(*object);
}

static Object *disassemble(Buffer container) {
    Object *compiler = create(CLASS_COMPILER, ID_COMPILER3);
    Object *result = NULL;
    CHECK_OK(METHOD(compiler, COMPILER3_DISASSEMBLE, Status, const Buffer *, const Guid *, Object **)(
        compiler, &container, ID_RESULT, &result));
    release(compiler);
    return result;
}

static void test_disassembly(void) {
    Object *container = compile_to_object(PIXEL_SHADER, WORDS(L"-Tps_6_0"));
    Object *result = disassemble(buffer_of(container));
    CHECK(output_contains(result, OUTPUT_DISASSEMBLY, "define void @main()"));
    release(result);

    result = disassemble((Buffer){blob_pointer(container), 100, 0});
    CHECK(IS_FAILURE(status_of(result)) && output_contains(result, OUTPUT_ERRORS, "cut short"));
    release(result);
    release(container);
}

const Test CONTAINER_TESTS[] = {
    {"validator", test_validator},
    {"builder", test_builder},
    {"root_signature", test_root_signature},
    {"pdb", test_pdb},
    {"disassembly", test_disassembly},
    {NULL, NULL},
};
