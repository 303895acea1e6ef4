/* Tests of the compiler's interfaces, its results and its include handlers. */
#include "host.h"
#include "system.h"

#include <string.h>

#ifdef _WIN32
#define SLASH L"\\"
#else
#define SLASH L"/"
#endif

static int is_named(Object *result, uint32_t kind, const wchar_t *expected) {
    Object *blob = NULL;
    Object *name = NULL;
    CHECK_OK(METHOD(result, RESULT_OUTPUT, Status, uint32_t, const Guid *, Object **, Object **)(
        result, kind, ID_BLOB, &blob, &name));
    CHECK(name);
    int is_same = wcscmp(METHOD(name, BLOB_STRING, const wchar_t *)(name), expected) == 0;
    release(name);
    release(blob);
    return is_same;
}

static void test_identity(void) {
    Object *compiler3 = create(CLASS_COMPILER, ID_COMPILER3);
    Object *compiler2 = query(compiler3, ID_COMPILER2);
    Object *first = query(compiler3, ID_UNKNOWN);
    Object *second = query(compiler2, ID_UNKNOWN);
    CHECK(first == second && compiler2 != compiler3);
    CHECK(!has_interface(compiler2, ID_UTILS));
    CHECK(release(first) == 3 && release(second) == 2);
    CHECK(release(compiler3) == 1 && release(compiler2) == 0);

    Object stale = {NULL};
    Object *object = &stale;
    CHECK(try_create(CLASS_COMPILER, ID_UTILS, &object) == STATUS_NO_INTERFACE && !object);
    CHECK(IS_FAILURE(try_create(CLASS_COMPILER, ID_COMPILER3, NULL)));
}

static void test_refusal(void) {
    Object stale = {NULL};
    Object *object = &stale;
    CHECK(try_create(CLASS_LINKER, ID_UNKNOWN, &object) == STATUS_NO_CLASS && !object);
}

static void test_version(void) {
    Object *version = create(CLASS_COMPILER, ID_VERSION2);
    uint32_t major = 0;
    uint32_t minor = 0;
    CHECK_OK(METHOD(version, VERSION_NUMBER, Status, uint32_t *, uint32_t *)(version, &major, &minor));
    CHECK(major == 1 && minor == 9);

    uint32_t count = 0;
    char *text = NULL;
    CHECK_OK(METHOD(version, VERSION_COMMIT, Status, uint32_t *, char **)(version, &count, &text));
    CHECK(text && strstr(text, "hlslc"));
    free_string(text);

    Object *version3 = query(version, ID_VERSION3);
    CHECK_OK(METHOD(version3, VERSION3_STRING, Status, char **)(version3, &text));
    CHECK(strstr(text, "hlslc"));
    free_string(text);
    release(version3);
    release(version);
}

static void test_outputs(void) {
    Object *result = compile("[RootSignature(\"CBV(b0)\")]" PIXEL_SHADER,
                             WORDS(L"-T", L"ps_6_0", L"-Zi", L"-Fo", L"a.dxil", L"-Fd", L"\u00e9.pdb"));
    CHECK_OK(status_of(result));
    const uint32_t kinds[] = {OUTPUT_OBJECT, OUTPUT_ERRORS, OUTPUT_PDB, OUTPUT_HASH,
                              OUTPUT_REFLECTION, OUTPUT_ROOT_SIGNATURE};
    uint32_t count = METHOD(result, RESULT_COUNT, uint32_t)(result);
    CHECK(count == sizeof kinds / sizeof *kinds);
    for (uint32_t index = 0; index < count; index++) {
        CHECK(has_output(result, kinds[index]));
        CHECK(METHOD(result, RESULT_KIND_AT, uint32_t, uint32_t)(result, index) == kinds[index]);
    }
    CHECK(!has_output(result, OUTPUT_HLSL) && !has_output(result, 1000));
    CHECK(METHOD(result, RESULT_PRIMARY_KIND, uint32_t)(result) == OUTPUT_OBJECT);
    CHECK(is_named(result, OUTPUT_OBJECT, L"a.dxil") && is_named(result, OUTPUT_PDB, L"\u00e9.pdb"));

    /* With nothing to say, the errors are an empty string. */
    Object *errors = output_of(result, OUTPUT_ERRORS);
    CHECK(blob_size(errors) == 0 && has_interface(errors, ID_BLOB_UTF8));
    release(errors);

    /* An output outlives its result. */
    Object *object = output_of(result, OUTPUT_OBJECT);
    CHECK(release(result) == 0);
    CHECK(memcmp(blob_pointer(object), "DXBC", 4) == 0);
    release(object);
}

/* The spellings and the sizes that real hosts pass. */
static void test_habits(void) {
    Object *result = compile_buffer(
        (Buffer){PIXEL_SHADER, sizeof PIXEL_SHADER, 0},
        WORDS(L"", L"-HV 2021", L"-I some folder", L"/Zpr", L"-opt-disable", L"structurize-loop-exits",
              L"-T", L"ps_6_0", L"-Vd"),
        NULL);
    CHECK_OK(status_of(result));
    release(result);

    Object *module = compile_to_object(PIXEL_SHADER, WORDS(L"-spirv", L"-Tps_6_0"));
    CHECK(memcmp(blob_pointer(module), "\x03\x02\x23\x07", 4) == 0);
    release(module);
}

static void test_errors(void) {
    const char *wrong = "float4 main() : SV_Target {\n  return missing;\n}";
    Object *result = compile(wrong, WORDS(L"a.hlsl", L"-T", L"ps_6_0"));
    CHECK(status_of(result) == STATUS_FAIL);
    CHECK(output_contains(result, OUTPUT_ERRORS, "a.hlsl:2:10: error: "));
    Object *object = output_of(result, OUTPUT_OBJECT);
    CHECK(blob_size(object) == 0);
    release(object);
    release(result);

    result = compile(wrong, WORDS(L"-T", L"ps_6_0", L"-encoding", L"utf8", L"-fdiagnostics-format=msvc"));
    CHECK(output_contains(result, OUTPUT_ERRORS, "hlsl.hlsl(2,10): error: "));
    release(result);

    const wchar_t **wrong_arguments[] = {WORDS(L"a.hlsl"), WORDS(L"-T", L"ps_6_99"),
                                         WORDS(L"-Tps_6_0", L"-nonsense"),
                                         WORDS(L"-Tps_6_0", L"-Fc", L"a.txt"), NULL};
    for (const wchar_t ***words = wrong_arguments; *words; words++) {
        result = compile(PIXEL_SHADER, *words);
        CHECK(status_of(result) == STATUS_INVALID_ARGUMENT);
        Object *errors = output_of(result, OUTPUT_ERRORS);
        CHECK(blob_size(errors) > 0);
        release(errors);
        release(result);
    }
}

static void test_includes(void) {
    const char source[] = "#include \"../tint.h\"\nfloat4 main() : SV_Target { return TINT; }";
    const wchar_t header[] = L"#define TINT 1 // \u00e9";
    Handler handler = make_handler(L"." SLASH L"inc" SLASH L".." SLASH L"tint.h",
                                   (Buffer){header, sizeof header, CODE_PAGE_WIDE});
    Buffer buffer = {source, strlen(source), CODE_PAGE_UTF8};
    Object *result = compile_buffer(buffer, WORDS(L"src/a.hlsl", L"-Tps_6_0", L"-I", L"inc/"),
                                    &handler.object);
    CHECK_OK(status_of(result));
    CHECK(wcscmp(handler.asked, L"." SLASH L"src" SLASH L".." SLASH L"tint.h;"
                                L"." SLASH L"inc" SLASH L".." SLASH L"tint.h;") == 0);
    CHECK(handler.references == 1);
    release(result);

    /* Without a handler, no file is read. */
    result = compile(source, WORDS(L"-Tps_6_0"));
    CHECK(status_of(result) == STATUS_FAIL && output_contains(result, OUTPUT_ERRORS, "tint.h"));
    release(result);
}

static void test_wide_text(void) {
    const wchar_t source[] = L"#define A \"\U0001F600\"\nA";
    Object *result = compile_buffer((Buffer){source, sizeof source, 0},
                                    WORDS(L"a.hlsl", L"-P", L"-encoding", L"wide"), NULL);
    CHECK_OK(status_of(result));
    Object *text = output_of(result, OUTPUT_HLSL);
    CHECK(has_interface(text, ID_BLOB_WIDE) && wcsstr(blob_pointer(text), L"\"\U0001F600\""));
    CHECK(is_named(result, OUTPUT_HLSL, L"a.i"));
    release(text);
    release(result);
}

static void test_older_compiler(void) {
    const char text[] = "float4 shade() : SV_Target { return A + B; }";
    Object *source = copy_to_blob(text, strlen(text), CODE_PAGE_UTF8);
    Object *compiler = create(CLASS_COMPILER, ID_COMPILER2);
    const Define defines[] = {{L"A", L"7"}, {L"B", NULL}};
    Object *result = NULL;
    wchar_t *pdb_name = NULL;
    Object *pdb = NULL;
    CHECK_OK(METHOD(compiler, COMPILER2_WITH_DEBUG, Status, Object *, const wchar_t *, const wchar_t *,
                    const wchar_t *, const wchar_t **, uint32_t, const Define *, uint32_t, Object *,
                    Object **, wchar_t **, Object **)(
        compiler, source, L"", L"shade", L"ps_6_0", WORDS(L"-Zi", L"-T", L"vs_6_0"), 3, defines, 2,
        NULL, &result, &pdb_name, &pdb));
    CHECK_OK(status_of(result));
    CHECK(pdb_name && wcsstr(pdb_name, L".pdb") && memcmp(blob_pointer(pdb), "Microsoft", 9) == 0);
    free_string(pdb_name);
    release(pdb);
    release(result);

    CHECK_OK(METHOD(compiler, COMPILER2_PREPROCESS, Status, Object *, const wchar_t *, const wchar_t **,
                    uint32_t, const Define *, uint32_t, Object *, Object **)(
        compiler, source, NULL, NULL, 0, defines, 2, NULL, &result));
    CHECK(output_contains(result, OUTPUT_HLSL, "7 + 1"));
    release(result);
    release(compiler);
    release(source);
}

static void test_argument_list(void) {
    Object *utils = create(CLASS_UTILS, ID_UTILS);
    const Define define = {L"A", L"1"};
    Object *list = NULL;
    CHECK_OK(METHOD(utils, UTILS_BUILD_ARGUMENTS, Status, const wchar_t *, const wchar_t *,
                    const wchar_t *, const wchar_t **, uint32_t, const Define *, uint32_t, Object **)(
        utils, L"a.hlsl", L"", L"ps_6_0", WORDS(L"-Tvs_6_0", L"-Ef"), 2, &define, 1, &list));
    const char *narrow = "\xc3\xa9";
    CHECK_OK(METHOD(list, ARGS_ADD_UTF8, Status, const char **, uint32_t)(list, &narrow, 1));

    const wchar_t *expected[] = {L"a.hlsl", L"-T", L"ps_6_0", L"-Ef", L"-D", L"A=1", L"\u00e9"};
    const wchar_t **words = METHOD(list, ARGS_ARRAY, const wchar_t **)(list);
    uint32_t count = METHOD(list, ARGS_COUNT, uint32_t)(list);
    CHECK(count == sizeof expected / sizeof *expected);
    for (uint32_t index = 0; index < count; index++) CHECK(wcscmp(words[index], expected[index]) == 0);
    release(list);
    release(utils);
}

const Test COMPILE_TESTS[] = {
    {"identity", test_identity},
    {"refusal", test_refusal},
    {"version", test_version},
    {"outputs", test_outputs},
    {"habits", test_habits},
    {"errors", test_errors},
    {"includes", test_includes},
    {"wide_text", test_wide_text},
    {"older_compiler", test_older_compiler},
    {"argument_list", test_argument_list},
    {NULL, NULL},
};
