//! The stable code of each kind of error, and the name of each warning. A number is never reused.
//!
//! Each has an entry in `book/src/errors`, which `hlslc explain` prints, and a test checks that.

/// Defines [`Code`] from rows of a name and a number, with a list of them all for the tests.
macro_rules! codes {
    ($($name:ident = $number:literal,)*) => {
        /// A kind of error. It displays as `E0200`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $($name = $number,)*
        }

        impl Code {
            #[cfg(test)]
            pub const ALL: &[Code] = &[$(Code::$name,)*];
        }
    };
}

codes! {
    // 1 to 99: any stage, and the command line.
    Unsupported = 1,
    LimitExceeded = 2,
    CommandLine = 3,
    CannotWrite = 4,
    InvalidContainer = 5,

    // 100s: the lexer and the preprocessor.
    StrayCharacter = 100,
    Unterminated = 101,
    InvalidLiteral = 102,
    FileNotFound = 110,
    InvalidDirective = 111,
    UnbalancedConditional = 112,
    InvalidCondition = 113,
    ErrorDirective = 114,
    InvalidMacro = 120,
    MacroArguments = 121,
    InvalidPaste = 122,

    // 200s: the parser.
    MissingSyntax = 200,
    UnexpectedSyntax = 201,
    UnbalancedBracket = 202,
    MisspeltKeyword = 203,
    KeywordAsName = 204,
    ForeignSyntax = 205,

    // 300s: names and declarations.
    UnknownName = 300,
    UnknownMember = 301,
    Redefinition = 302,
    NotAType = 303,
    NotAValue = 304,
    NotAScope = 305,
    IncompleteType = 306,
    InvalidArray = 307,
    InvalidModifier = 308,
    InvalidDeclaration = 309,
    InvalidAnnotation = 310,
    InvalidAttribute = 311,
    InvalidPackOffset = 312,
    InvalidResourceType = 313,
    InvalidBase = 314,
    InvalidBitField = 315,
    TemplateArguments = 316,
    StaticAssertion = 317,
    NeedsNewerLanguage = 318,
    AmbiguousName = 319,
    MisplacedLongVector = 320,

    // 400s: expressions and statements.
    TypeMismatch = 400,
    InvalidCast = 401,
    InvalidInitializer = 402,
    InvalidOperand = 403,
    VectorCondition = 404,
    InvalidSwizzle = 405,
    NotIndexable = 406,
    NotAssignable = 407,
    NotConstant = 408,
    NotCallable = 409,
    NoMatchingCall = 410,
    AmbiguousCall = 411,
    NeedsObject = 412,
    InvalidAtomic = 413,
    MisplacedJump = 414,
    InvalidSwitch = 415,
    InvalidReturn = 416,

    // 500s: entry points and their interfaces.
    EntryPoint = 500,
    MissingSemantic = 501,
    InvalidSemantic = 502,
    ThreadCount = 503,
    UndefinedFunction = 504,
    Recursion = 505,
    NeedsNewerModel = 506,
    OtherTarget = 507,

    // 600s: found by the passes.
    OffsetNotConstant = 600,
    UnresolvedResource = 601,
    CannotUnroll = 602,
    WrongStage = 603,
    PrivateAtomic = 604,
    NotAnInput = 605,

    // 700s: SPIR-V.
    NeedsTargetEnv = 700,
    NeedsExtension = 701,
    VulkanOffset = 702,
    VulkanBinding = 703,
    VulkanLocation = 704,
    VulkanBuiltIn = 705,
    ImageFormat = 706,

    // 800s: DXIL.
    DxilUnavailable = 800,
    DxilOperand = 801,
    DxilEndlessLoop = 802,
    DxilRegisters = 803,
    DxilResource = 804,
    DxilSignature = 805,
    DxilEntryPoint = 806,
    DxilUnsetValue = 807,

    // 900s: root signatures.
    RootSignatureSyntax = 900,
    RootSignatureInvalid = 901,
    RootSignatureMismatch = 902,
}

impl std::fmt::Display for Code {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "E{:04}", *self as u16)
    }
}

/// Which compilers have a warning. `-WX` makes errors only of the warnings that DXC would, so that
/// it breaks no build that passes there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// DXC has the warning too.
    Dxc,
    /// DXC has it, and makes it an error unless a flag or a pragma names it.
    DxcError,
    /// Only hlslc has it, or DXC never makes an error of it.
    Ours,
}

/// Defines [`Warning`] from rows of a name, the NAME of `-WNAME`, and an [`Origin`].
macro_rules! warnings {
    ($($name:ident = $flag:literal $origin:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Warning {
            $($name,)*
        }

        impl Warning {
            #[cfg(test)]
            pub const ALL: &[Warning] = &[$(Warning::$name,)*];

            /// The NAME of `-Wno-NAME`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Warning::$name => $flag,)*
                }
            }

            pub fn origin(self) -> Origin {
                match self {
                    $(Warning::$name => Origin::$origin,)*
                }
            }
        }
    };
}

warnings! {
    // Syntax.
    Comment = "comment" Ours,
    ExtraTokens = "extra-tokens" Dxc,
    MacroRedefined = "macro-redefined" Dxc,
    Directive = "#warnings" Dxc,
    // DXC has this one, but never promotes it.
    PragmaMessage = "#pragma-messages" Ours,
    UnknownPragmas = "unknown-pragmas" Dxc,

    // The checker.
    Conversion = "conversion" Dxc,
    LiteralConversion = "literal-conversion" Dxc,
    IgnoredAttributes = "ignored-attributes" Ours,
        MisplacedAttributes = "misplaced-attributes" Dxc,
UnknownAttributes = "unknown-attributes" Dxc,
    IgnoredMajorness = "ignored-majorness" Ours,
    IgnoredInitializer = "ignored-initializer" Ours,
    ReturnType = "return-type" DxcError,
    MissingDeclarations = "missing-declarations" Dxc,
    UnusedResult = "unused-result" Dxc,
    EffectsSyntax = "effects-syntax" Dxc,
    HiddenByIntrinsic = "hidden-by-intrinsic" Ours,
    RayQueryFlags = "hlsl-rayquery-flags" DxcError,
    // DXC looks for the flag's name, and hlslc for its value.
    NewerConstant = "hlsl-availability-constant" Ours,
    UnwrittenOut = "unwritten-out" Ours,

    // Layouts.
    DxcLayout = "dxc-layout" Ours,

    // The passes.
    Uninitialized = "uninitialized" Ours,
    IndexOutOfRange = "index-out-of-range" Ours,
    UnrollCount = "unroll-count" Ours,

    // The targets.
    VulkanWaveSize = "vulkan-wave-size" Dxc,
}
