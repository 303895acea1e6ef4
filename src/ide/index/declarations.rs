//! Lists all that the syntax tree declares, with where each name can be seen.
//!
//! The list comes from the syntax and not from the model, so it also has what the checker never
//! looked at: the parameters of a prototype, and the body of a template that is never used.

use super::Target;
use crate::base::{Arena, Id, Span};
use crate::ide::SymbolKind;
use crate::syntax::ast::{
    self, Attribute, Decl, DeclKind, Declarator, ExprKind, Ident, Modifiers, Stmt, StmtKind, Test,
    TypeKind,
};

pub type DeclarationId = Id<Declaration>;

/// One declaration of one name. A function with a prototype has two.
pub struct Declaration {
    pub name: Ident,
    pub kind: SymbolKind,
    /// The whole declaration, with its attributes and any `template <…>`.
    pub extent: Span,
    pub surroundings: Surroundings,
    pub heading: Heading,
    /// Whether this is a function, a struct or an enum with its body.
    pub has_body: bool,
    pub is_const: bool,
}

/// What a declaration lies in.
#[derive(Clone, Copy, Default)]
pub struct Surroundings {
    /// The innermost named declaration round this one.
    pub parent: Option<DeclarationId>,
    /// The block, function, struct or template outside which the name cannot be used by itself. A
    /// namespace is none of those.
    pub scope: Option<Span>,
    pub level: Level,
}

/// The kind of construct that holds a declaration.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Level {
    #[default]
    Namespace,
    Buffer,
    Struct,
    Function,
}

/// The parts of a declaration that say what it is, which leaves out its body and its initializer.
/// A part that it lacks is [`Span::NONE`].
#[derive(Default)]
pub struct Heading {
    /// What stands between the angle brackets of `template <…>`.
    pub template_parameters: Span,
    /// A word such as `struct`, or nothing.
    pub keyword: &'static str,
    /// The type of a variable, or the result of a function.
    pub ty: Span,
    /// The name, with any dimensions and annotations.
    pub declarator: Span,
    /// The parameters, if this is a function.
    pub parameters: Option<Vec<Span>>,
}

/// All that a walk over the syntax tree finds.
#[derive(Default)]
pub struct DeclarationList {
    pub declarations: Arena<Declaration>,
    /// The words that are not looked up as names: semantics, attributes and registers.
    pub labels: Vec<(Span, Target)>,
    /// The name of each attribute that takes one string, with the span of that string.
    pub attribute_strings: Vec<(Ident, Span)>,
}

/// One declaration of the syntax tree, as it is passed down to its names.
#[derive(Clone, Copy)]
struct DeclarationSite {
    extent: Span,
    surroundings: Surroundings,
    template_parameters: Span,
}

impl DeclarationList {
    /// Adds a declaration of the syntax tree, and all that is declared inside it.
    pub fn add_declaration(&mut self, declaration: &Decl, surroundings: Surroundings) {
        let mut extent = declaration.span;
        if let Some(first) = declaration.attributes.first() {
            extent.start = extent.start.min(first.span.start);
        }
        let site = DeclarationSite {
            extent,
            surroundings,
            template_parameters: Span::NONE,
        };
        self.add_at(declaration, site);
    }

    fn add_at(&mut self, declaration: &Decl, site: DeclarationSite) {
        self.add_attributes(declaration.attributes);
        match declaration.kind {
            DeclKind::Variables(ty, declarators) => {
                let kind = match site.surroundings.level {
                    Level::Namespace | Level::Buffer => SymbolKind::Global,
                    Level::Struct => SymbolKind::Field,
                    Level::Function => SymbolKind::Local,
                };
                self.add_declarators(kind, ty, declarators, site);
            }
            DeclKind::Typedef(ty, declarators) => {
                self.add_declarators(SymbolKind::TypeAlias, ty, declarators, site);
            }
            DeclKind::Function(function) => self.add_function(function, site),
            DeclKind::Buffer(buffer) => self.add_buffer(buffer, site),
            DeclKind::Namespace(name, members) => {
                let mut inside = site.surroundings;
                if let Some(name) = name {
                    let heading = Heading::of_keyword("namespace", name.span);
                    inside.parent = Some(self.push(name, SymbolKind::Namespace, heading, site));
                }
                self.add_members(members, inside);
            }
            DeclKind::Template(params, inner) => self.add_template(params, inner, site),
            _ => {}
        }
    }

    fn push(
        &mut self,
        name: Ident,
        kind: SymbolKind,
        heading: Heading,
        site: DeclarationSite,
    ) -> DeclarationId {
        self.declarations.push(Declaration {
            name,
            kind,
            extent: site.extent,
            surroundings: site.surroundings,
            heading: Heading {
                template_parameters: site.template_parameters,
                ..heading
            },
            has_body: false,
            is_const: kind == SymbolKind::Enumerator,
        })
    }

    fn add_members(&mut self, members: &[&Decl], surroundings: Surroundings) {
        for member in members {
            self.add_declaration(member, surroundings);
        }
    }

    /// Adds variables, parameters or aliases of one type, and any struct or enum that it defines.
    fn add_declarators(
        &mut self,
        kind: SymbolKind,
        ty: &ast::Type,
        declarators: &[Declarator],
        site: DeclarationSite,
    ) {
        let mut first = None;
        for declarator in declarators {
            self.add_annotations(declarator.annotations);
            let Some(path) = declarator.name else {
                continue;
            };
            let mut end = declarator
                .dimensions
                .last()
                .map_or(path.span(), |last| last.span);
            if let Some(last) = declarator.annotations.last() {
                end = last.span;
            }
            let heading = Heading {
                keyword: if kind == SymbolKind::TypeAlias {
                    "typedef"
                } else {
                    ""
                },
                ty: span_without_body(ty),
                declarator: path.span().to(end),
                ..Heading::default()
            };
            let id = self.push(path.ident, kind, heading, site);
            let is_uniform = site.surroundings.level == Level::Buffer
                && !ty.modifiers.contains(Modifiers::STATIC);
            self.declarations[id].is_const = is_uniform || ty.modifiers.contains(Modifiers::CONST);
            first.get_or_insert(id);
        }

        match ty.kind {
            TypeKind::Struct(record) => self.add_struct(record, first, site),
            TypeKind::Enum(enumeration) => self.add_enum(enumeration, site),
            _ => {}
        }
    }

    /// `declared_with` is the first name after the struct, which holds the members of an unnamed
    /// one.
    fn add_struct(
        &mut self,
        record: &ast::Struct,
        declared_with: Option<DeclarationId>,
        site: DeclarationSite,
    ) {
        self.add_attributes(record.attributes);
        let mut inside = Surroundings {
            parent: declared_with.or(site.surroundings.parent),
            scope: Some(site.extent),
            level: Level::Struct,
        };
        // In `struct S s;` the name is only used.
        if let Some(path) = record.name
            && (record.members.is_some() || declared_with.is_none())
        {
            let keyword = match (record.is_interface, record.is_class) {
                (true, _) => "interface",
                (_, true) => "class",
                _ => "struct",
            };
            let end = record.bases.last().unwrap_or(&path).span();
            let heading = Heading::of_keyword(keyword, path.span().to(end));
            let id = self.push(path.ident, SymbolKind::Struct, heading, site);
            self.declarations[id].has_body = record.members.is_some();
            inside.parent = Some(id);
        }
        self.add_members(record.members.unwrap_or_default(), inside);
    }

    fn add_enum(&mut self, enumeration: &ast::Enum, site: DeclarationSite) {
        let mut inside = site.surroundings;
        if let Some(path) = enumeration.name {
            let keyword = if enumeration.scoped {
                "enum class"
            } else {
                "enum"
            };
            let end = enumeration.underlying.map_or(path.span(), |ty| ty.span);
            let heading = Heading::of_keyword(keyword, path.span().to(end));
            let id = self.push(path.ident, SymbolKind::Enum, heading, site);
            self.declarations[id].has_body = enumeration.enumerators.is_some();
            inside.parent = Some(id);
        }
        for &(name, value) in enumeration.enumerators.unwrap_or_default() {
            let extent = name.span.to(value.map_or(name.span, |value| value.span));
            let heading = Heading::of_keyword("", name.span);
            self.push(
                name,
                SymbolKind::Enumerator,
                heading,
                DeclarationSite::new(extent, inside),
            );
        }
    }

    fn add_buffer(&mut self, buffer: &ast::Buffer, site: DeclarationSite) {
        self.add_annotations(buffer.annotations);
        let keyword = if buffer.is_tbuffer {
            "tbuffer"
        } else {
            "cbuffer"
        };
        let name = buffer.name;
        let end = buffer
            .annotations
            .last()
            .map_or(name.span, |last| last.span);
        let heading = Heading::of_keyword(keyword, name.span.to(end));
        let inside = Surroundings {
            parent: Some(self.push(name, SymbolKind::ConstantBuffer, heading, site)),
            level: Level::Buffer,
            ..site.surroundings
        };
        self.add_members(buffer.members, inside);
    }

    fn add_template(
        &mut self,
        params: &[ast::TemplateParam],
        inner: &Decl,
        mut site: DeclarationSite,
    ) {
        let inside = Surroundings {
            scope: Some(site.extent),
            ..site.surroundings
        };
        for param in params {
            if let Some(name) = param.name {
                let heading = Heading::of_keyword("", param.span);
                self.push(
                    name,
                    SymbolKind::TypeParameter,
                    heading,
                    DeclarationSite::new(param.span, inside),
                );
            }
        }
        if let (Some(first), Some(last)) = (params.first(), params.last()) {
            site.template_parameters = first.span.to(last.span);
        }
        self.add_at(inner, site);
    }

    fn add_function(&mut self, function: &ast::Function, site: DeclarationSite) {
        self.add_annotations(function.annotations);
        let span_of = |param: &&ast::Param| param.ty.span.to(param.declarator.span);
        let heading = Heading {
            ty: span_without_body(function.result),
            declarator: function.name.span(),
            parameters: Some(function.params.iter().map(span_of).collect()),
            ..Heading::default()
        };
        let kind = match site.surroundings.level {
            Level::Struct => SymbolKind::Method,
            _ => SymbolKind::Function,
        };
        let id = self.push(function.name.ident, kind, heading, site);
        self.declarations[id].has_body = function.body.is_some();

        let inside = Surroundings {
            parent: Some(id),
            scope: Some(site.extent),
            level: Level::Function,
        };
        for param in function.params {
            self.add_attributes(param.attributes);
            let site = DeclarationSite::new(span_of(param), inside);
            self.add_declarators(SymbolKind::Parameter, param.ty, &[param.declarator], site);
        }
        if let Some(body) = function.body {
            for statement in body.statements {
                self.add_statement(statement, inside);
            }
        }
    }

    fn add_statement(&mut self, statement: &Stmt, outside: Surroundings) {
        self.add_attributes(statement.attributes);
        let inside = Surroundings {
            scope: Some(statement.span),
            ..outside
        };
        match statement.kind {
            StmtKind::Decl(declaration) => self.add_declaration(declaration, outside),
            StmtKind::Block(block) => self.add_statements(None, block.statements, inside),
            StmtKind::Switch { test, body } => {
                self.add_statements(Some(test), body.statements, inside)
            }
            StmtKind::While { test, body } => self.add_statements(Some(test), &[body], inside),
            StmtKind::DoWhile { body, .. } => self.add_statement(body, inside),
            StmtKind::For {
                init, test, body, ..
            } => self.add_statements(test, &[init, body], inside),
            StmtKind::If {
                test,
                then,
                otherwise,
            } => {
                self.add_statements(Some(test), &[then], inside);
                self.add_statements(None, otherwise.as_slice(), inside);
            }
            _ => {}
        }
    }

    /// Adds what the `test` of a statement declares, and what the statements inside it do.
    fn add_statements(&mut self, test: Option<Test>, statements: &[&Stmt], inside: Surroundings) {
        if let Some(Test::Decl(declaration)) = test {
            self.add_declaration(declaration, inside);
        }
        for statement in statements {
            self.add_statement(statement, inside);
        }
    }

    fn add_attributes(&mut self, attributes: &[Attribute]) {
        for attribute in attributes {
            self.labels.push((attribute.name.span(), Target::Attribute));
            if let [argument] = attribute.args
                && let ExprKind::String(_) = argument.kind
            {
                self.attribute_strings
                    .push((attribute.name.ident, argument.span));
            }
        }
    }

    fn add_annotations(&mut self, annotations: ast::Annotations) {
        for annotation in annotations {
            match annotation.kind {
                ExprKind::Name(_) => self.labels.push((annotation.span, Target::Semantic)),
                ExprKind::Call(_) => self.labels.push((annotation.span, Target::Annotation)),
                _ => {}
            }
        }
    }
}

impl DeclarationSite {
    fn new(extent: Span, surroundings: Surroundings) -> DeclarationSite {
        DeclarationSite {
            extent,
            surroundings,
            template_parameters: Span::NONE,
        }
    }
}

impl Heading {
    fn of_keyword(keyword: &'static str, declarator: Span) -> Heading {
        Heading {
            keyword,
            declarator,
            ..Heading::default()
        }
    }
}

/// Returns the span of a type, up to the name of any struct or enum that it defines.
fn span_without_body(ty: &ast::Type) -> Span {
    let name = match ty.kind {
        TypeKind::Struct(record) => record.name,
        TypeKind::Enum(enumeration) => enumeration.name,
        _ => return ty.span,
    };
    match name {
        Some(path) => ty.span.to(path.span()),
        None => Span::new(ty.span.start, ty.span.start),
    }
}
