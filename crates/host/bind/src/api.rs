//! The calls and their types, as data.

/// Everything that the hosts have.
#[derive(Debug, Default)]
pub struct Api {
    pub(crate) classes: Vec<Class>,
    /// What callers set by name.
    pub(crate) options: Vec<Struct>,
    /// What calls report one by one.
    pub(crate) records: Vec<Struct>,
    /// What they report as columns.
    pub(crate) rows: Vec<Struct>,
    pub(crate) enums: Vec<Enum>,
}

#[derive(Debug)]
pub(crate) struct Class {
    pub(crate) name: String,
    pub(crate) module: String,
    pub(crate) doc: String,
    pub(crate) calls: Vec<Call>,
}

#[derive(Debug)]
pub(crate) struct Call {
    pub(crate) name: String,
    pub(crate) doc: String,
    /// The object, unless the call makes one.
    pub(crate) receiver: Option<Field>,
    /// All but the object.
    pub(crate) params: Vec<Field>,
    /// Within its `Result`, if it has one.
    pub(crate) returns: Type,
    pub(crate) can_fail: bool,
}

/// A field, or a parameter.
#[derive(Debug)]
pub(crate) struct Field {
    pub(crate) name: String,
    pub(crate) doc: String,
    pub(crate) ty: Type,
}

#[derive(Debug)]
pub(crate) struct Struct {
    pub(crate) name: String,
    pub(crate) doc: String,
    pub(crate) fields: Vec<Field>,
}

#[derive(Debug)]
pub(crate) struct Enum {
    pub(crate) name: String,
    pub(crate) doc: String,
    /// In lower case.
    pub(crate) variants: Vec<String>,
}

/// A Rust type, without its lifetimes or spaces.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Type(pub(crate) String);

impl Type {
    /// `T`, if it is `outer<T>`.
    pub(crate) fn within(&self, outer: &str) -> Option<Self> {
        Some(Self(self.0.strip_prefix(outer)?.strip_prefix('<')?.strip_suffix('>')?.into()))
    }

    /// What a parameter is if it is given, provided that it may be left out.
    pub(crate) fn optional(&self) -> Option<Self> {
        if self.0 == "Filter" { Some(Self("Mask".into())) } else { self.within("Option") }
    }

    /// The class that it borrows, and whether it may change that.
    pub(crate) fn object(&self) -> Option<(&str, bool)> {
        let borrowed = self.0.strip_prefix('&').filter(|_| !self.is_pool())?;
        Some(borrowed.strip_prefix("mut").map_or((borrowed, false), |class| (class, true)))
    }

    pub(crate) fn is_pool(&self) -> bool {
        self.0 == "&implPool"
    }

    /// The type of its values, if it is a column of its object.
    pub(crate) fn column(&self) -> Option<Self> {
        self.within("Lent").or_else(|| self.within("Column"))
    }
}

impl Api {
    pub(crate) fn without(mut self, calls: &[&str]) -> Self {
        for path in calls {
            let (module, name) = path.split_once("::").unwrap_or_default();
            let class = self.classes.iter_mut().find(|class| class.module == module);
            let removed =
                class.and_then(|class| class.calls.extract_if(.., |call| call.name == name).next());
            assert!(removed.is_some(), "there is no call {path}");
        }
        self
    }

    pub(crate) fn is_class(&self, ty: &Type) -> bool {
        self.classes.iter().any(|class| class.name == ty.0)
    }

    pub(crate) fn find_enum(&self, ty: &Type) -> Option<&Enum> {
        self.enums.iter().find(|it| it.name == ty.0)
    }

    /// `doc`, and what each code means if an array holds this type as codes.
    pub(crate) fn with_codes(&self, doc: &str, element: &Type) -> String {
        let Some(Enum { variants, .. }) = self.find_enum(element) else { return doc.into() };
        let codes: Vec<_> =
            variants.iter().enumerate().map(|(code, name)| format!("{code} {name}")).collect();
        format!("{doc} The codes are: {}.", codes.join(", "))
    }
}

impl Class {
    /// An index has an origin, and may be another object's, so each host declares that class itself.
    pub(crate) fn is_index(&self) -> bool {
        self.name == "Index"
    }
}

impl Call {
    /// The parameters that a caller gives.
    pub(crate) fn given(&self) -> impl Iterator<Item = &Field> {
        self.params.iter().filter(|param| !param.ty.is_pool())
    }

    pub(crate) fn changes_receiver(&self) -> bool {
        self.receiver
            .as_ref()
            .is_some_and(|own| own.ty.0 == "Editing" || own.ty.0.starts_with("&mut"))
    }

    /// Whether languages that have properties make it one.
    pub(crate) fn is_property(&self) -> bool {
        ["len", "steps", "ticks"].contains(&self.name.as_str())
    }

    /// A Rust expression that makes the call, with a variable for each parameter, and `?` if it can fail.
    pub(crate) fn invocation(&self, class: &Class, receiver: &str) -> String {
        let receiver = self.receiver.as_ref().map(|_| receiver);
        let arguments: Vec<_> =
            receiver.into_iter().chain(self.params.iter().map(|it| &it.name[..])).collect();
        let attempt = if self.can_fail { "?" } else { "" };
        format!("calls::{}::{}({}){attempt}", class.module, self.name, arguments.join(", "))
    }

    /// The same for a language with no fixed types: statements that read each value, with the host's `read` and
    /// `optional`. `changes` is the name of the function for options.
    pub(crate) fn readings(&self, changes: &str) -> String {
        let reading = |Field { name, ty, .. }: &Field| {
            let read = match (ty.optional(), ty.within("Changes")) {
                (Some(_), _) => "optional",
                (_, Some(_)) => changes,
                _ => "read",
            };
            format!("let {name} = {read}({name:?}, &{name})?;\n")
        };
        self.given().filter(|param| param.ty.object().is_none()).map(reading).collect()
    }
}

/// Each line of `doc`, after `prefix`.
pub(crate) fn commented(prefix: &str, doc: &str) -> String {
    doc.lines().map(|line| format!("{prefix} {line}").trim_end().to_owned() + "\n").collect()
}
