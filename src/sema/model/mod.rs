//! The semantic model: all that the check has learnt about a translation unit.
//!
//! The model is plain data with query methods. It reports no diagnostics, and holds nothing about
//! where a check is in the source, so it is complete between any two top-level declarations.
//!
//! - `tree` is the typed tree, which lowering reads. `walk` visits it and `print` shows it.
//! - `scopes` says what each name means in each namespace, struct and enum, and `overloads` holds
//!   the functions that share a name.
//! - `records`, `qualified_type` and `type_queries` add to what `crate::types` knows of a type.
//! - `templates`, `specializations` and `terms` keep templates and their instances.
//! - `buffers` keeps what the constant buffers need between declarations.
//! - `builtins`, `builtin_templates` and `object_templates` describe the built-in names.
//! - `name_log` tells an editor what each name in the source refers to.
//!
//! The queries about which types convert to which are in `sema::conversions`.

mod buffers;
mod builtin_templates;
mod builtins;
mod name_log;
mod object_templates;
mod overloads;
mod print;
mod qualified_type;
mod records;
mod scopes;
mod specializations;
mod templates;
mod terms;
pub mod tree;
mod type_queries;
mod walk;

pub use buffers::OpenBuffer;
pub use builtin_templates::{BuiltinTemplate, DEFAULT_TEXEL};
pub use builtins::BuiltinEntity;
pub use name_log::{CURSOR_NAME, LoggedName, NameLog, NameMeaning};
pub use object_templates::ObjectTemplate;
pub use overloads::{
    FEW_OVERLOADS, Overload, OverloadList, OverloadSet, OverloadSetId, OverloadWork, ShortlistKind,
};
pub use print::{format_scalar, print};
pub use qualified_type::QualifiedType;
pub use records::{PendingStruct, RecordInfo};
pub use scopes::{
    DeclaredName, DefinitionPoint, Entity, GLOBAL_SCOPE, LATEST_POINT, LookupFilter, NameQuery,
    ScopeId, Scopes, StructMember,
};
pub use specializations::Specialization;
pub use templates::{
    InstanceKey, Instantiation, InstantiationId, OutOfLineDefinition, QueuedBody, Template,
    TemplateArgument, TemplateId, TemplateName, TemplatePattern, TemplateSite, TemplatedDecl,
};
pub use terms::{SignatureTerms, Term, TermOperation};
pub use walk::Node;

use rustc_hash::FxHashMap;

use crate::base::IdMap;
use crate::syntax::ast;
use crate::target::LanguageVersion;
use crate::types::{StructType, Ty};
use buffers::Buffers;
use builtins::BuiltinCache;
use templates::Templates;
use tree::{FunctionId, Program};

/// The result of semantic analysis. `'a` is the lifetime of the syntax tree and the typed tree.
#[derive(Clone)]
pub struct Model<'a> {
    /// The typed tree, with its types, functions and variables.
    pub program: Program<'a>,
    /// What each name refers to. It is empty unless an editor has asked for it.
    pub name_log: NameLog<'a>,
    /// The version of HLSL that the source is in. Some conversions depend on it.
    pub(super) version: LanguageVersion,
    pub(super) scopes: Scopes<'a>,
    /// For each struct: its scope, its base and its template.
    pub(super) records: IdMap<StructType, RecordInfo<'a>>,
    /// For each enum, the scope that holds its enumerators.
    pub(super) enum_scopes: FxHashMap<Ty, ScopeId>,
    pub(super) templates: Templates<'a>,
    /// The function bodies that have been seen and not yet checked. A method's body waits for the
    /// end of its struct, and in a template's instance it waits for a call.
    pub(super) pending_bodies: FxHashMap<FunctionId, PendingBody<'a>>,
    pub(super) buffers: Buffers<'a>,
    pub(super) builtins: BuiltinCache,
    /// The work that overload resolution has done, whose limits hold for the whole file.
    pub(super) overload_work: OverloadWork,
}

/// The body of a function, as syntax that has not been checked yet.
#[derive(Clone, Copy)]
pub struct PendingBody<'a> {
    pub written: &'a ast::Function<'a>,
    /// The scope in which the body's names are looked up.
    pub scope: ScopeId,
}

impl<'a> Model<'a> {
    /// About how many bytes a copy of the model takes. The trees are not copied.
    pub fn size(&self) -> usize {
        /// What a function, a global, a type, a scope, a name or an instance takes in all the
        /// tables that mention it.
        const ENTITY_BYTES: usize = 200;

        let program = &self.program;
        let entities = program.functions.len()
            + program.globals.len()
            + program.types.count()
            + self.scopes.entry_count()
            + self.templates.entry_count();
        entities * ENTITY_BYTES + program.locals.len() * size_of::<tree::Local>()
    }

    /// Returns the model of an empty file.
    pub fn new(version: LanguageVersion) -> Self {
        Model {
            program: Program::default(),
            name_log: NameLog::default(),
            version,
            scopes: Scopes::new(),
            records: IdMap::default(),
            enum_scopes: FxHashMap::default(),
            templates: Templates::default(),
            pending_bodies: FxHashMap::default(),
            buffers: Buffers::default(),
            builtins: BuiltinCache::default(),
            overload_work: OverloadWork::default(),
        }
    }
}
