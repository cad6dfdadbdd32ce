//! How Python, TypeScript and Godot write each type. Godot's are as the `godot` crate names them.

use crate::api::{Api, Type};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Language {
    Python,
    TypeScript,
    Godot,
}

type Table = &'static [(&'static str, [&'static str; 3])];

const GIVEN: Table = &[
    ("bool", ["bool", "boolean", "bool"]),
    ("f32", ["_Float", "number", "f64"]),
    ("u8", ["_Int", "number", "i64"]),
    ("u32", ["_Int", "number", "i64"]),
    ("u64", ["_Int", "number", "i64"]),
    ("usize", ["_Int", "number", "i64"]),
    ("Id", ["_Int", "number", "i64"]),
    ("Mask", ["_Int", "number", "i64"]),
    ("Vector", ["ArrayLike", "Vector", "Vector2"]),
    ("Point", ["ArrayLike", "Vector", "Vector2"]),
    ("Cell", ["ArrayLike", "Vector", "Vector2i"]),
    ("Rect", ["_Rect", "Rect", "Rect2"]),
    ("Precise", ["_Shape", "Shape", "Variant"]),
    ("Goal", ["_Goal", "Goal", "Variant"]),
    ("Order", ["_Order", "Order", "Variant"]),
    ("Bytes", ["bytes | bytearray", "Uint8Array", "PackedByteArray"]),
    ("Tiles", ["ArrayLike", "Numbers", "PackedByteArray"]),
    ("Vec<Id>", ["ArrayLike", "Numbers | Readonly<BigUint64Array>", "PackedInt64Array"]),
    ("Vec<Mask>", ["ArrayLike", "Numbers", "PackedInt64Array"]),
    ("Vec<Vector>", ["ArrayLike", "Vectors", "PackedVector2Array"]),
    ("Vec<Point>", ["ArrayLike", "Vectors", "PackedVector2Array"]),
    ("Vec<Precise>", ["Sequence[_Shape]", "readonly Shape[]", "AnyArray"]),
    ("Vec<Part>", ["Sequence[_Shape]", "readonly Part[]", "AnyArray"]),
];

const RETURNED: Table = &[
    ("()", ["None", "void", "Error"]),
    ("bool", ["bool", "boolean", "bool"]),
    ("f32", ["float", "number", "f64"]),
    ("u8", ["int", "number", "i64"]),
    ("u32", ["int", "number", "i64"]),
    ("u64", ["int", "number", "i64"]),
    ("usize", ["int", "number", "i64"]),
    ("Id", ["int", "number", "i64"]),
    ("Mask", ["int", "number", "i64"]),
    ("Hash", ["int", "bigint", "i64"]),
    ("Vector", ["list[float]", "[number, number]", "Vector2"]),
    ("Cell", ["list[int]", "[number, number]", "Vector2i"]),
    ("Rect", ["_Rect", "Rect", "Rect2"]),
    ("Order", ["_Order", "Order", "Variant"]),
    ("Part", ["_Shape", "Hull", "VarDictionary"]),
    ("Bytes", ["bytes", "Uint8Array", "PackedByteArray"]),
    ("WorldEvent", ["_Record", "WorldEvent", "VarDictionary"]),
    ("NearestLists", ["NearestLists", "NearestLists", "VarDictionary"]),
];

/// By the type of an element.
const ARRAYS: Table = &[
    ("bool", ["NDArray[np.bool_]", "Uint8Array", "PackedByteArray"]),
    ("f32", ["_Floats", "Float32Array", "PackedFloat32Array"]),
    ("u8", ["NDArray[np.uint8]", "Uint8Array", "PackedByteArray"]),
    ("u32", ["NDArray[np.uint32]", "Uint32Array", "PackedInt64Array"]),
    ("Id", ["_Ids", "Float64Array", "PackedInt64Array"]),
    ("[Id;2]", ["_Ids", "Float64Array", "PackedInt64Array"]),
    ("Vector", ["_Floats", "Float32Array", "PackedVector2Array"]),
    ("Option<Cell>", ["NDArray[np.int32]", "Int32Array", "PackedInt32Array"]),
];

impl Language {
    /// The type of a parameter or an option, when it is not left out.
    pub(crate) fn given(self, api: &Api, ty: &Type) -> String {
        if let Some(inner) = ty.optional() {
            self.given(api, &inner)
        } else if let Some((class, _)) = ty.object() {
            self.pick([class.into(), class.into(), format!("Gd<Clawfin{class}>")])
        } else if let Some(Type(name)) = ty.within("Changes") {
            self.pick([format!("_{name}"), name, "Options".into()])
        } else {
            self.named(api, ty)
                .or_else(|| self.find(GIVEN, ty))
                .unwrap_or_else(|| panic!("{ty:?} cannot be given"))
        }
    }

    pub(crate) fn returned(self, api: &Api, ty: &Type) -> String {
        let record =
            |name: &str| self.pick([format!("_{name}"), name.into(), "VarDictionary".into()]);
        if let Some(inner) = ty.within("Option").map(|inner| self.returned(api, &inner)) {
            self.pick([format!("{inner} | None"), format!("{inner} | undefined"), "Variant".into()])
        } else if let Some(inner) = ty.within("List").map(|inner| self.returned(api, &inner)) {
            self.pick([format!("list[{inner}]"), format!("{inner}[]"), "VarArray".into()])
        } else if let Some(element) = ty.within("Vec").or_else(|| ty.column()) {
            self.array(api, &element)
        } else if let Some(Type(name)) = ty.within("Columns") {
            record(&format!("{name}Columns"))
        } else if let Some(Type(name)) = ty.within("Current") {
            self.pick([format!("_{name}"), format!("Required<{name}>"), "VarDictionary".into()])
        } else if api.is_class(ty) {
            self.pick([ty.0.clone(), ty.0.clone(), format!("Option<Gd<Clawfin{}>>", ty.0)])
        } else if api.records.iter().any(|it| it.name == ty.0) {
            record(&ty.0)
        } else {
            self.named(api, ty)
                .or_else(|| self.find(RETURNED, ty))
                .unwrap_or_else(|| panic!("{ty:?} cannot be returned"))
        }
    }

    pub(crate) fn array(self, api: &Api, element: &Type) -> String {
        let element = api.find_enum(element).map_or(element.clone(), |_| Type("u8".into()));
        self.find(ARRAYS, &element).unwrap_or_else(|| panic!("no array holds {element:?}"))
    }

    fn named(self, api: &Api, ty: &Type) -> Option<String> {
        api.find_enum(ty)
            .map(|it| self.pick([format!("_{}", it.name), it.name.clone(), "GString".into()]))
    }

    fn find(self, table: Table, ty: &Type) -> Option<String> {
        table.iter().find(|(rust, _)| *rust == ty.0).map(|(_, all)| all[self as usize].into())
    }

    fn pick(self, mut all: [String; 3]) -> String {
        std::mem::take(&mut all[self as usize])
    }
}
