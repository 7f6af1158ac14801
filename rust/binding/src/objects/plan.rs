//! A plan, from the parts that Python has checked against the schema into what the reader runs.

use std::collections::VecDeque;

use heat_wire::{DELIMITED, FIXED_32, FIXED_64, VARINT, put_varint};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyString, PyType};

pub struct Plan {
    pub scope: Scope,
    pub key: Leaf,
    /// The columns of each component that becomes a table.
    pub tables: Vec<Vec<Leaf>>,
    pub tabled_attributes: Vec<usize>,
    /// The fields of Entity that are encoded here: the name, and then the components of `component_numbers`.
    pub fields: Vec<Field>,
    pub component_numbers: Vec<u32>,
    /// For each type that is only another form of a builtin one, that builtin.
    pub casts: Py<PyDict>,
    pub enum_class: Py<PyType>,
    /// Makes the error for some objects, the row at fault, its path and the cause.
    pub refusal: Py<PyAny>,
}

/// The name, or one type of component.
pub struct Field {
    pub part: Part,
    /// The attributes that its bytes follow from, unless it has a list.
    pub attributes: Vec<usize>,
    pub limit_bytes: usize,
    /// The Python object, whose `refuse_size` raises.
    pub declared: Py<PyAny>,
}

/// What fills one field of a message. A key is the field's encoded number and wire type.
pub enum Part {
    Leaf(Leaf),
    /// The whole field, encoded. It does not make its message known.
    Constant(Vec<u8>),
    Message {
        key: Vec<u8>,
        parts: Vec<Part>,
    },
    List(List),
}

/// An attribute that fills a scalar field.
pub struct Leaf {
    pub key: Vec<u8>,
    pub attribute: usize,
    pub scalar: Scalar,
    /// The scale and the offset from the attribute's unit to the field's, if they differ.
    pub conversion: Option<(f64, f64)>,
    /// The Python object, whose `plain` turns any value into one that `Builtins` reads, or raises.
    pub declared: Py<PyAny>,
}

/// An attribute each of whose elements fills one message of a repeated field.
pub struct List {
    pub key: Vec<u8>,
    pub attribute: usize,
    pub scope: Scope,
    pub parts: Vec<Part>,
    /// The Python object, whose `elements` turns any value into a tuple, or raises.
    pub declared: Py<PyAny>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    Double,
    Float,
    Bool,
    /// Holds `low <= value < high`.
    Integer {
        low: i128,
        high: i128,
    },
    Enum,
    Text,
    Bytes,
    /// Takes a key, and holds its id.
    Id,
}

/// Every attribute that is read of an entity, or of a list's element. Number 0 is that object itself.
pub struct Scope {
    /// By depth.
    pub holders: Vec<Holder>,
    attribute_count: usize,
}

/// An attribute that has attributes itself.
pub struct Holder {
    /// Among those of the whole plan.
    pub number: usize,
    /// How many steps lead to it.
    pub depth: usize,
    pub attribute: usize,
    /// They lead to the attributes from `first` on.
    pub steps: Vec<Step>,
    pub first: usize,
}

pub struct Step {
    spelling: Spelling,
    /// An interned name, or an index.
    pub key: Py<PyAny>,
    /// The first path that takes this step, which is what an error names.
    pub path: Py<PyAny>,
}

#[derive(FromPyObject, PartialEq, Clone)]
enum Spelling {
    Name(String),
    Index(usize),
}

impl Plan {
    pub fn compile(plan: &Bound<PyAny>, tables: &[Vec<Bound<PyAny>>], encoded: &[Bound<PyAny>]) -> PyResult<Self> {
        let mut holder_count = 0;
        let scope = Scope::compile(plan, &mut holder_count)?;
        let field = |declared: &Bound<PyAny>| {
            let part = Part::compile(&declared.getattr("part")?, &scope, &mut holder_count)?;
            let (mut attributes, limit_bytes) = (Vec::new(), declared.getattr("limit_bytes")?.extract()?);
            part.list_attributes(&mut attributes);
            Ok(Field { part, attributes, limit_bytes, declared: declared.clone().unbind() })
        };
        let table = |leaves: &Vec<_>| leaves.iter().map(|leaf| Leaf::compile(leaf, &scope)).collect();
        let key = Leaf::compile(&plan.getattr("key")?, &scope)?;
        let tables: Vec<Vec<Leaf>> = tables.iter().map(table).collect::<PyResult<_>>()?;
        let fields = [&plan.getattr("name")?].into_iter().chain(encoded).map(field).collect::<PyResult<_>>()?;
        let numbers = tables.iter().flatten().map(|leaf| leaf.attribute).collect();
        Ok(Self {
            key,
            tables,
            tabled_attributes: numbers,
            fields,
            component_numbers: encoded.iter().map(|each| each.getattr("number")?.extract()).collect::<PyResult<_>>()?,
            casts: plan.getattr("casts")?.extract()?,
            enum_class: plan.py().import("enum")?.getattr("Enum")?.extract()?,
            refusal: plan.getattr("refusal")?.unbind(),
            scope,
        })
    }
}

impl Part {
    fn compile(part: &Bound<PyAny>, scope: &Scope, holder_count: &mut usize) -> PyResult<Self> {
        let parts = |scope: &Scope, holder_count: &mut usize| -> PyResult<Vec<Self>> {
            part.getattr("parts")?.try_iter()?.map(|part| Self::compile(&part?, scope, holder_count)).collect()
        };
        Ok(match &*part.getattr("kind")?.extract::<String>()? {
            "constant" => Self::Constant(part.getattr("encoded")?.extract()?),
            "message" => Self::Message { key: key_of(part, DELIMITED)?, parts: parts(scope, holder_count)? },
            "list" => {
                let (attribute, scope) = (scope.attribute_of(part)?, Scope::compile(part, holder_count)?);
                let (key, parts) = (key_of(part, DELIMITED)?, parts(&scope, holder_count)?);
                Self::List(List { key, attribute, scope, parts, declared: part.clone().unbind() })
            }
            _ => Self::Leaf(Leaf::compile(part, scope)?),
        })
    }

    fn list_attributes(&self, attributes: &mut Vec<usize>) {
        match self {
            Self::Leaf(Leaf { attribute, .. }) | Self::List(List { attribute, .. }) => attributes.push(*attribute),
            Self::Message { parts, .. } => parts.iter().for_each(|part| part.list_attributes(attributes)),
            Self::Constant(_) => {}
        }
    }
}

impl Leaf {
    fn compile(leaf: &Bound<PyAny>, scope: &Scope) -> PyResult<Self> {
        let (scalar, wire_type) = match &*leaf.getattr("kind")?.extract::<String>()? {
            "double" => (Scalar::Double, FIXED_64),
            "float" => (Scalar::Float, FIXED_32),
            "bool" => (Scalar::Bool, VARINT),
            "integer" => {
                leaf.getattr("bounds")?.extract().map(|(low, high)| (Scalar::Integer { low, high }, VARINT))?
            }
            "enum" => (Scalar::Enum, VARINT),
            "text" => (Scalar::Text, DELIMITED),
            "bytes" => (Scalar::Bytes, DELIMITED),
            "id" => (Scalar::Id, VARINT),
            kind => return Err(PyValueError::new_err(format!("there is no kind of part '{kind}'"))),
        };
        let conversion = Some(leaf.getattr("conversion")?.extract()?).filter(|&conversion| conversion != (1.0, 0.0));
        let (key, attribute) = (key_of(leaf, wire_type)?, scope.attribute_of(leaf)?);
        Ok(Self { key, attribute, scalar, conversion, declared: leaf.clone().unbind() })
    }

    /// `number` in the field's unit. Adding a zero offset would turn -0.0 into 0.0.
    pub fn converted(&self, number: f64) -> f64 {
        match self.conversion {
            None => number,
            Some((scale, 0.0)) => number * scale,
            Some((scale, offset)) => number * scale + offset,
        }
    }
}

fn key_of(part: &Bound<PyAny>, wire_type: u64) -> PyResult<Vec<u8>> {
    let mut key = Vec::new();
    put_varint(part.getattr("field")?.getattr("number")?.extract::<u64>()? << 3 | wire_type, &mut key);
    Ok(key)
}

impl Step {
    fn new(spelling: &Spelling, path: &Bound<PyAny>) -> Self {
        let key = match spelling {
            Spelling::Name(name) => PyString::intern(path.py(), name).into_any(),
            Spelling::Index(index) => PyInt::new(path.py(), *index).into_any(),
        };
        Self { spelling: spelling.clone(), key: key.unbind(), path: path.clone().unbind() }
    }
}

impl Scope {
    /// From the `paths` of a plan or a list.
    fn compile(owner: &Bound<PyAny>, holder_count: &mut usize) -> PyResult<Self> {
        let mut paths = Vec::new();
        for path in owner.getattr("paths")?.try_iter()? {
            let path = path?;
            paths.push((path.getattr("steps")?.extract::<Vec<Spelling>>()?, path));
        }
        let mut scope = Self { holders: Vec::new(), attribute_count: 1 };
        // Each attribute that is still to be looked at, with its depth and the paths through it.
        let mut waiting = VecDeque::from([(0, 0, Vec::from_iter(&paths))]);
        while let Some((attribute, depth, paths)) = waiting.pop_front() {
            let (first, mut steps) = (scope.attribute_count, Vec::<Step>::new());
            for (spelling, path) in paths.iter().filter_map(|(spellings, path)| Some((spellings.get(depth)?, path))) {
                if steps.iter().all(|step| step.spelling != *spelling) {
                    let taking = paths.iter().filter(|(spellings, _)| spellings.get(depth) == Some(spelling));
                    waiting.push_back((first + steps.len(), depth + 1, taking.copied().collect()));
                    steps.push(Step::new(spelling, path));
                }
            }
            if !steps.is_empty() {
                scope.attribute_count += steps.len();
                scope.holders.push(Holder { number: *holder_count, depth, attribute, steps, first });
                *holder_count += 1;
            }
        }
        Ok(scope)
    }

    /// The number of the attribute that the `path` of a part leads to.
    fn attribute_of(&self, part: &Bound<PyAny>) -> PyResult<usize> {
        let spellings: Vec<Spelling> = part.getattr("path")?.getattr("steps")?.extract()?;
        let take = |attribute, spelling: &Spelling| {
            let holder = self.holders.iter().find(|holder| holder.attribute == attribute)?;
            Some(holder.first + holder.steps.iter().position(|step| step.spelling == *spelling)?)
        };
        spellings
            .iter()
            .try_fold(0, take)
            .ok_or_else(|| PyValueError::new_err("a path is not among those of its scope"))
    }
}
