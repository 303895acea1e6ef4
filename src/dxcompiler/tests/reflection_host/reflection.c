// A host that prints all that Direct3D 12's reflection interfaces say of a compiled shader.
//
//     reflection LIBRARY FILE
//
// LIBRARY is hlslc's dxcompiler or DXC's. FILE is anything that `CreateReflection` takes. The host
// also asks for indices and names that do not exist, and prints what comes back. Each line names an
// object, and then has fields of the form `name=value`.

#include <dlfcn.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef uint32_t Status;

typedef struct {
    uint32_t data1;
    uint16_t data2, data3;
    uint8_t data4[8];
} Guid;

// clang-format off
static const Guid CLSID_UTILS = {0x6245d6af, 0x66e0, 0x48fd, {0x80, 0xb4, 0x4d, 0x27, 0x17, 0x96, 0x74, 0x8c}};
static const Guid CLSID_CONTAINER = {0xb9f54489, 0x55b8, 0x400c, {0xba, 0x3a, 0x16, 0x75, 0xe4, 0x72, 0x8b, 0x91}};
static const Guid IID_UTILS = {0x4605c4cb, 0x2019, 0x492a, {0xad, 0xa4, 0x65, 0xf2, 0x0b, 0xb7, 0xd6, 0x7f}};
static const Guid IID_CONTAINER = {0xd2c21b26, 0x8350, 0x4bdc, {0x97, 0x6a, 0x33, 0x1c, 0xe6, 0xf4, 0xc5, 0x4c}};
static const Guid IID_SHADER = {0x5a58797d, 0xa72c, 0x478d, {0x8b, 0xa2, 0xef, 0xc6, 0xb0, 0xef, 0xe8, 0x8e}};
static const Guid IID_LIBRARY = {0x8e349d19, 0x54db, 0x4a56, {0x9d, 0xc9, 0x11, 0x9d, 0x87, 0xbd, 0xb8, 0x04}};
// clang-format on

// The structs that the methods fill in. A run of 32-bit fields is an array here, and a table has
// their names.

typedef struct {
    uint32_t version;
    const char *creator;
    uint32_t words[36];
} ShaderDesc;
enum { BUFFER_COUNT = 1, BINDING_COUNT = 2, INPUT_COUNT = 3, OUTPUT_COUNT = 4, PATCH_COUNT = 27 };

// A name that starts with `#` is that of a count of instructions.
// clang-format off
static const char *const SHADER_FIELDS[] = {
    "flags", "buffers", "bindings", "inputs", "outputs", "#all", "#temporaries", "#array_bytes",
    "#definitions", "#declarations", "#samples", "#loads", "#comparisons", "#biases", "#gradients",
    "#floats", "#ints", "#uints", "#static_branches", "#branches", "#macros", "#array_accesses",
    "#cuts", "#emits", "topology", "max_vertices", "primitive", "patch_constants", "instances",
    "control_points", "tessellator_output", "partitioning", "domain", "#barriers", "#atomics",
    "#stores", NULL};
// clang-format on

typedef struct {
    const char *semantic;
    uint32_t words[4];
    uint8_t mask, read_write_mask;
    uint32_t stream, min_precision;
} ParameterDesc;
static const char *const PARAMETER_FIELDS[] = {"index", "register", "system", "type", NULL};

typedef struct {
    const char *name;
    uint32_t words[9];
} BindingDesc;
static const char *const BINDING_FIELDS[] = {"type",      "register", "count", "flags", "returns",
                                             "dimension", "samples",  "space", "id",    NULL};

typedef struct {
    const char *name;
    uint32_t type, variables, size, flags;
} BufferDesc;

typedef struct {
    const char *name;
    uint32_t offset, size, flags;
    const void *default_value;
    uint32_t words[4];
} VariableDesc;
static const char *const VARIABLE_FIELDS[] = {"texture", "textures", "sampler", "samplers", NULL};

typedef struct {
    uint32_t words[7];
    const char *name;
} TypeDesc;
enum { MEMBER_COUNT = 5 };
static const char *const TYPE_FIELDS[] = {"class",    "type",    "rows",   "columns",
                                          "elements", "members", "offset", NULL};

typedef struct {
    const char *creator;
    uint32_t flags, functions;
} LibraryDesc;

typedef struct {
    uint32_t version;
    const char *creator;
    uint32_t flags, buffers, bindings, counts[21], feature_level;
    uint64_t features;
    const char *name;
    int32_t parameters;
    bool has_return, has_vertex_shader, has_pixel_shader;
} FunctionDesc;

typedef struct {
    const void *start;
    size_t size;
    uint32_t code_page;
} DxcBuffer;

// The vtables. An interface pointer points to a pointer to one of these.

typedef struct {
    Status (*QueryInterface)(void *, const Guid *, void **);
    unsigned long (*AddRef)(void *);
    unsigned long (*Release)(void *);
} Unknown;

typedef const struct BlobMethods {
    Unknown unknown;
    const uint8_t *(*GetBufferPointer)(void *);
    size_t (*GetBufferSize)(void *);
} **Blob;

typedef const struct UtilsMethods {
    Unknown unknown;
    void *before_create_blob[3];
    Status (*CreateBlob)(void *, const void *, uint32_t, uint32_t, Blob *);
    void *before_create_reflection[6];
    Status (*CreateReflection)(void *, const DxcBuffer *, const Guid *, void **);
} **Utils;

typedef const struct ContainerMethods {
    Unknown unknown;
    Status (*Load)(void *, Blob);
    Status (*GetPartCount)(void *, uint32_t *);
    Status (*GetPartKind)(void *, uint32_t, uint32_t *);
    Status (*GetPartContent)(void *, uint32_t, Blob *);
    Status (*FindFirstPartKind)(void *, uint32_t, uint32_t *);
    Status (*GetPartReflection)(void *, uint32_t, const Guid *, void **);
} **Container;

typedef const struct TypeMethods **Type;
struct TypeMethods {
    Status (*GetDesc)(void *, TypeDesc *);
    Type (*GetMemberTypeByIndex)(void *, uint32_t);
    Type (*GetMemberTypeByName)(void *, const char *);
    const char *(*GetMemberTypeName)(void *, uint32_t);
    Status (*IsEqual)(void *, Type);
    Type (*GetSubType)(void *);
    Type (*GetBaseClass)(void *);
    uint32_t (*GetNumInterfaces)(void *);
    Type (*GetInterfaceByIndex)(void *, uint32_t);
    Status (*IsOfType)(void *, Type);
    Status (*ImplementsInterface)(void *, Type);
};

typedef const struct BufferMethods **Buffer;

typedef const struct VariableMethods {
    Status (*GetDesc)(void *, VariableDesc *);
    Type (*GetType)(void *);
    Buffer (*GetBuffer)(void *);
    uint32_t (*GetInterfaceSlot)(void *, uint32_t);
} **Variable;

struct BufferMethods {
    Status (*GetDesc)(void *, BufferDesc *);
    Variable (*GetVariableByIndex)(void *, uint32_t);
    Variable (*GetVariableByName)(void *, const char *);
};

typedef Status (*GetParameterDesc)(void *, uint32_t, ParameterDesc *);

typedef const struct ShaderMethods {
    Unknown unknown;
    Status (*GetDesc)(void *, ShaderDesc *);
    Buffer (*GetConstantBufferByIndex)(void *, uint32_t);
    Buffer (*GetConstantBufferByName)(void *, const char *);
    Status (*GetResourceBindingDesc)(void *, uint32_t, BindingDesc *);
    GetParameterDesc GetInputParameterDesc, GetOutputParameterDesc, GetPatchConstantParameterDesc;
    Variable (*GetVariableByName)(void *, const char *);
    Status (*GetResourceBindingDescByName)(void *, const char *, BindingDesc *);
    uint32_t (*GetMovInstructionCount)(void *);
    uint32_t (*GetMovcInstructionCount)(void *);
    uint32_t (*GetConversionInstructionCount)(void *);
    uint32_t (*GetBitwiseInstructionCount)(void *);
    uint32_t (*GetGSInputPrimitive)(void *);
    bool (*IsSampleFrequencyShader)(void *);
    uint32_t (*GetNumInterfaceSlots)(void *);
    Status (*GetMinFeatureLevel)(void *, uint32_t *);
    uint32_t (*GetThreadGroupSize)(void *, uint32_t *, uint32_t *, uint32_t *);
    uint64_t (*GetRequiresFlags)(void *);
} **Shader;

typedef const struct FunctionParameterMethods {
    Status (*GetDesc)(void *, void *);
} **FunctionParameter;

typedef const struct FunctionMethods {
    Status (*GetDesc)(void *, FunctionDesc *);
    Buffer (*GetConstantBufferByIndex)(void *, uint32_t);
    Buffer (*GetConstantBufferByName)(void *, const char *);
    Status (*GetResourceBindingDesc)(void *, uint32_t, BindingDesc *);
    Variable (*GetVariableByName)(void *, const char *);
    Status (*GetResourceBindingDescByName)(void *, const char *, BindingDesc *);
    FunctionParameter (*GetFunctionParameter)(void *, int32_t);
} **Function;

typedef const struct LibraryMethods {
    Unknown unknown;
    Status (*GetDesc)(void *, LibraryDesc *);
    Function (*GetFunctionByIndex)(void *, int32_t);
} **Library;

// A shader or a function, with the methods for resources that both have.
typedef struct {
    void *object;
    Buffer (*buffer_by_index)(void *, uint32_t);
    Buffer (*buffer_by_name)(void *, const char *);
    Status (*binding_by_index)(void *, uint32_t, BindingDesc *);
    Status (*binding_by_name)(void *, const char *, BindingDesc *);
    Variable (*variable_by_name)(void *, const char *);
} ResourceUser;

#define RESOURCE_USER(user)                                                                        \
    (ResourceUser) {                                                                               \
        user, (*user)->GetConstantBufferByIndex, (*user)->GetConstantBufferByName,                 \
            (*user)->GetResourceBindingDesc, (*user)->GetResourceBindingDescByName,                \
            (*user)->GetVariableByName                                                             \
    }

// No identifier of HLSL has a space.
static const char *const UNKNOWN_NAME = "no such name";

static void release(void *object) {
    if (object)
        (*(const Unknown **)object)->Release(object);
}

static const char *or_null(const char *text) { return text ? text : "(null)"; }

static void print_words(const char *const *names, const uint32_t *words) {
    for (size_t index = 0; names[index]; index++)
        printf(" %s=%" PRId32, names[index], (int32_t)words[index]);
}

// Prints the status with which a type describes itself, which fails for the null object.
static void print_type_status(const char *name, Type type) {
    TypeDesc desc;
    if (type)
        printf(" %s=%x", name, (*type)->GetDesc(type, &desc));
    else
        printf(" %s=(null)", name);
}

// Prints the answers that do not depend on what a type is. `count` is its number of members.
static void print_type_relations(Type type, uint32_t count) {
    printf("type-relations bad_index_name=%s", or_null((*type)->GetMemberTypeName(type, count)));
    print_type_status("bad_index", (*type)->GetMemberTypeByIndex(type, count));
    print_type_status("bad_name", (*type)->GetMemberTypeByName(type, UNKNOWN_NAME));
    print_type_status("subtype", (*type)->GetSubType(type));
    print_type_status("base", (*type)->GetBaseClass(type));
    print_type_status("interface", (*type)->GetInterfaceByIndex(type, 0));
    printf(" interfaces=%u equal=%x of_type=%x implements=%x\n", (*type)->GetNumInterfaces(type),
           (*type)->IsEqual(type, type), (*type)->IsOfType(type, type),
           (*type)->ImplementsInterface(type, type));
}

// Ends the line of a variable or a member with its type, and prints a line for each member.
static void print_type(Type type, int depth) {
    TypeDesc desc = {0};
    (*type)->GetDesc(type, &desc);
    printf(" type_name=%s", or_null(desc.name));
    print_words(TYPE_FIELDS, desc.words);
    printf("\n");
    for (uint32_t index = 0; index < desc.words[MEMBER_COUNT]; index++) {
        const char *name = (*type)->GetMemberTypeName(type, index);
        Type member = (*type)->GetMemberTypeByIndex(type, index);
        printf("%*smember name=%s found=%d", 2 * depth, "", name,
               (*type)->GetMemberTypeByName(type, name) == member);
        print_type(member, depth + 1);
    }
    if (depth == 1)
        print_type_relations(type, desc.words[MEMBER_COUNT]);
}

static void print_variable(ResourceUser user, Buffer buffer, uint32_t index) {
    Variable variable = (*buffer)->GetVariableByIndex(buffer, index);
    VariableDesc desc = {0};
    (*variable)->GetDesc(variable, &desc);
    printf("variable name=%s start=%u size=%u flags=%u default=%d", desc.name, desc.offset,
           desc.size, desc.flags, desc.default_value != NULL);
    print_words(VARIABLE_FIELDS, desc.words);
    printf(" slot=%d in_buffer=%d found=%d found_anywhere=%d",
           (int)(*variable)->GetInterfaceSlot(variable, 0),
           (*variable)->GetBuffer(variable) == buffer,
           (*buffer)->GetVariableByName(buffer, desc.name) == variable,
           user.variable_by_name(user.object, desc.name) == variable);
    print_type((*variable)->GetType(variable), 1);
}

static void print_buffer(ResourceUser user, uint32_t index) {
    Buffer buffer = user.buffer_by_index(user.object, index);
    BufferDesc desc = {0};
    (*buffer)->GetDesc(buffer, &desc);
    Variable missing = (*buffer)->GetVariableByIndex(buffer, desc.variables);
    VariableDesc unused;
    printf("buffer name=%s type=%u variables=%u size=%u flags=%u found=%d", or_null(desc.name),
           desc.type, desc.variables, desc.size, desc.flags,
           user.buffer_by_name(user.object, desc.name) == buffer);
    printf(" bad_index=%x bad_name_same=%d\n", (*missing)->GetDesc(missing, &unused),
           (*buffer)->GetVariableByName(buffer, UNKNOWN_NAME) == missing);
    for (uint32_t variable = 0; variable < desc.variables; variable++)
        print_variable(user, buffer, variable);
}

static void print_binding(ResourceUser user, uint32_t index) {
    BindingDesc desc = {0};
    BindingDesc by_name = {0};
    user.binding_by_index(user.object, index, &desc);
    user.binding_by_name(user.object, desc.name, &by_name);
    printf("binding name=%s", desc.name);
    print_words(BINDING_FIELDS, desc.words);
    printf(" found=%d\n", by_name.name == desc.name);
}

// Follows the null objects from a buffer that does not exist down to a type.
static void print_missing_resources(ResourceUser user, uint32_t buffers, uint32_t bindings) {
    BindingDesc binding_desc;
    BufferDesc buffer_desc;
    VariableDesc variable_desc;
    Buffer buffer = user.buffer_by_index(user.object, buffers);
    Variable variable = (*buffer)->GetVariableByIndex(buffer, 0);
    printf("missing binding=%x binding_name=%x null_binding_name=%x buffer=%x variable=%x",
           user.binding_by_index(user.object, bindings, &binding_desc),
           user.binding_by_name(user.object, UNKNOWN_NAME, &binding_desc),
           user.binding_by_name(user.object, NULL, &binding_desc),
           (*buffer)->GetDesc(buffer, &buffer_desc),
           (*variable)->GetDesc(variable, &variable_desc));
    printf(" same_buffer=%d same_variable=%d slot=%d\n",
           user.buffer_by_name(user.object, UNKNOWN_NAME) == buffer &&
               user.buffer_by_name(user.object, NULL) == buffer &&
               (*variable)->GetBuffer(variable) == buffer,
           user.variable_by_name(user.object, UNKNOWN_NAME) == variable &&
               (*buffer)->GetVariableByName(buffer, UNKNOWN_NAME) == variable,
           (int)(*variable)->GetInterfaceSlot(variable, 0));
    print_type_relations((*variable)->GetType(variable), 0);
}

static void print_resources(ResourceUser user, uint32_t buffers, uint32_t bindings) {
    for (uint32_t index = 0; index < bindings; index++)
        print_binding(user, index);
    for (uint32_t index = 0; index < buffers; index++)
        print_buffer(user, index);
    print_missing_resources(user, buffers, bindings);
}

static void print_signature(const char *name, Shader shader, GetParameterDesc get, uint32_t count) {
    ParameterDesc desc = {0};
    for (uint32_t index = 0; index < count; index++) {
        get(shader, index, &desc);
        printf("%s semantic=%s", name, desc.semantic);
        print_words(PARAMETER_FIELDS, desc.words);
        printf(" mask=%x read_write=%x stream=%u precision=%u\n", desc.mask, desc.read_write_mask,
               desc.stream, desc.min_precision);
    }
    printf("missing %s=%x\n", name, get(shader, count, &desc));
}

static void print_shader(Shader shader) {
    const struct ShaderMethods *methods = *shader;
    ShaderDesc desc = {0};
    methods->GetDesc(shader, &desc);
    printf("creator %s\nshader version=%x", or_null(desc.creator), desc.version);
    print_words(SHADER_FIELDS, desc.words);

    uint32_t level = 0;
    uint32_t size[3];
    uint32_t threads = methods->GetThreadGroupSize(shader, &size[0], &size[1], &size[2]);
    methods->GetMinFeatureLevel(shader, &level);
    printf(" group=%ux%ux%u threads=%u requires=%" PRIx64 " level=%x", size[0], size[1], size[2],
           threads, methods->GetRequiresFlags(shader), level);
    printf(" gs_primitive=%u per_sample=%d slots=%u", methods->GetGSInputPrimitive(shader),
           methods->IsSampleFrequencyShader(shader), methods->GetNumInterfaceSlots(shader));
    printf(" #mov=%u #movc=%u #conversions=%u #bitwise=%u\n",
           methods->GetMovInstructionCount(shader), methods->GetMovcInstructionCount(shader),
           methods->GetConversionInstructionCount(shader),
           methods->GetBitwiseInstructionCount(shader));

    print_signature("input", shader, methods->GetInputParameterDesc, desc.words[INPUT_COUNT]);
    print_signature("output", shader, methods->GetOutputParameterDesc, desc.words[OUTPUT_COUNT]);
    print_signature("patch", shader, methods->GetPatchConstantParameterDesc,
                    desc.words[PATCH_COUNT]);
    print_resources(RESOURCE_USER(shader), desc.words[BUFFER_COUNT], desc.words[BINDING_COUNT]);
}

static void print_function(Function function) {
    FunctionDesc desc = {0};
    Status status = (*function)->GetDesc(function, &desc);
    uint32_t counts = 0;
    for (size_t index = 0; index < sizeof desc.counts / sizeof *desc.counts; index++)
        counts |= desc.counts[index];
    FunctionParameter parameter = (*function)->GetFunctionParameter(function, 0);
    uint64_t parameter_desc[8];
    printf("function name=%s status=%x version=%x buffers=%u bindings=%u requires=%" PRIx64,
           or_null(desc.name), status, desc.version, desc.buffers, desc.bindings, desc.features);
    printf(" creator=%s flags=%u counts=%u level=%u parameters=%d returns=%d level_9=%d",
           or_null(desc.creator), desc.flags, counts, desc.feature_level, desc.parameters,
           desc.has_return, desc.has_vertex_shader || desc.has_pixel_shader);
    printf(" parameter=%x\n", (*parameter)->GetDesc(parameter, parameter_desc));
    print_resources(RESOURCE_USER(function), desc.buffers, desc.bindings);
}

// Prints each function, and then the null object that comes after the last.
static void print_library(Library library) {
    LibraryDesc desc = {0};
    (*library)->GetDesc(library, &desc);
    printf("library functions=%u creator=%s flags=%u\n", desc.functions, or_null(desc.creator),
           desc.flags);
    for (uint32_t index = 0; index <= desc.functions; index++)
        print_function((*library)->GetFunctionByIndex(library, (int32_t)index));
}

// Prints and releases whichever of the two was made.
static void print_reflection(void *shader, void *library) {
    if (shader)
        print_shader(shader);
    if (library)
        print_library(library);
    release(shader);
    release(library);
}

static void print_part(Container container, uint32_t index) {
    uint32_t kind = 0;
    uint32_t first = 0;
    Blob content = NULL;
    void *shader = NULL;
    void *library = NULL;
    Status kind_status = (*container)->GetPartKind(container, index, &kind);
    Status find_status = (*container)->FindFirstPartKind(container, kind, &first);
    Status content_status = (*container)->GetPartContent(container, index, &content);
    printf("part kind=%.4s status=%x first=%u find_status=%x content_status=%x",
           (const char *)&kind, kind_status, first, find_status, content_status);
    if (content) {
        const uint8_t *bytes = (*content)->GetBufferPointer(content);
        size_t size = (*content)->GetBufferSize(content);
        uint32_t checksum = 0;
        for (size_t offset = 0; offset < size; offset++)
            checksum = checksum * 31 + bytes[offset];
        printf(" size=%zu checksum=%x", size, checksum);
        release(content);
    }
    printf(" as_shader=%x", (*container)->GetPartReflection(container, index, &IID_SHADER, &shader));
    printf(" as_library=%x\n",
           (*container)->GetPartReflection(container, index, &IID_LIBRARY, &library));
    print_reflection(shader, library);
}

// Prints each part, and then what the index after the last gives.
static void print_container(Container container, Blob blob) {
    uint32_t count = 0;
    printf("container before_load=%x", (*container)->GetPartCount(container, &count));
    Status status = (*container)->Load(container, blob);
    (*container)->GetPartCount(container, &count);
    printf(" load=%x parts=%u\n", status, count);
    for (uint32_t index = 0; index <= count; index++)
        print_part(container, index);
    (*container)->Load(container, NULL);
    printf("container after_unload=%x\n", (*container)->GetPartCount(container, &count));
}

static void fail(const char *what) {
    fprintf(stderr, "reflection: %s\n", what);
    exit(EXIT_FAILURE);
}

static DxcBuffer read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0)
        fail("cannot open the file");
    long end = ftell(file);
    if (end < 0)
        fail("cannot measure the file");
    size_t size = (size_t)end;
    void *bytes = malloc(size + 1);
    if (!bytes || fseek(file, 0, SEEK_SET) != 0 || fread(bytes, 1, size, file) != size)
        fail("cannot read the file");
    fclose(file);
    return (DxcBuffer){bytes, size, 0};
}

int main(int argc, char **argv) {
    if (argc != 3)
        fail("usage: reflection LIBRARY FILE");
    void *dxcompiler = dlopen(argv[1], RTLD_NOW);
    if (!dxcompiler)
        fail(dlerror());
    Status (*create)(const Guid *, const Guid *, void *);
    *(void **)&create = dlsym(dxcompiler, "DxcCreateInstance");
    Utils utils = NULL;
    Container container = NULL;
    if (!create || create(&CLSID_UTILS, &IID_UTILS, &utils) != 0 ||
        create(&CLSID_CONTAINER, &IID_CONTAINER, &container) != 0)
        fail("cannot make the library's objects");

    DxcBuffer file = read_file(argv[2]);
    Blob blob = NULL;
    (*utils)->CreateBlob(utils, file.start, (uint32_t)file.size, 0, &blob);
    void *shader = NULL;
    void *library = NULL;
    printf("create as_shader=%x", (*utils)->CreateReflection(utils, &file, &IID_SHADER, &shader));
    printf(" as_library=%x\n", (*utils)->CreateReflection(utils, &file, &IID_LIBRARY, &library));
    // A reflection must not depend on the bytes that it was made from.
    free((void *)file.start);
    print_reflection(shader, library);
    print_container(container, blob);

    release(blob);
    release(container);
    release(utils);
    return EXIT_SUCCESS;
}
