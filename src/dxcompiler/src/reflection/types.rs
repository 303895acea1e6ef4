//! The objects for the types of variables and of members.

use std::ffi::{CString, c_char};
use std::sync::{Arc, OnceLock};

use hlslc::container::reflection::{Member, Type};

use super::c_string;
use super::descriptions::TypeDesc;
use super::interfaces::{ID3D12ShaderReflectionType, Lent};
use super::null::NullPointers;
use crate::com::{Class, HResult, NarrowStr, Out, Owned, Result, Vtable};

/// The name and the type of every member in a program. It is set once all the types have addresses.
type SharedMembers = Arc<OnceLock<Vec<(CString, Lent)>>>;

/// Owns the types of all members. No type owns another, so dropping them does not recurse.
pub struct MemberTypes {
    _objects: Vec<Owned<TypeObject>>,
    shared: SharedMembers,
}

impl MemberTypes {
    pub fn new(members: &[Member], null: NullPointers) -> MemberTypes {
        let shared = SharedMembers::default();
        let mut objects = Vec::new();
        let mut entries = Vec::new();
        for member in members {
            let object = TypeObject::new(Some(&member.ty), &shared, null);
            entries.push((c_string(&member.name), TypeObject::lend(&object)));
            objects.push(object);
        }
        shared.get_or_init(|| entries);
        MemberTypes {
            _objects: objects,
            shared,
        }
    }

    /// Makes the object for the type of a variable.
    pub fn object_for(&self, ty: Option<&Type>, null: NullPointers) -> Owned<TypeObject> {
        TypeObject::new(ty, &self.shared, null)
    }
}

pub struct TypeObject {
    /// A type that is not known has a description of zeros.
    ty: Option<Type>,
    name: CString,
    all_members: SharedMembers,
    null_type: Lent,
}

impl TypeObject {
    fn new(ty: Option<&Type>, members: &SharedMembers, null: NullPointers) -> Owned<TypeObject> {
        Owned::new(TypeObject {
            ty: ty.cloned(),
            name: ty.map(|ty| c_string(&ty.name)).unwrap_or_default(),
            all_members: Arc::clone(members),
            null_type: null.ty,
        })
    }

    pub fn lend(object: &Owned<TypeObject>) -> Lent {
        Lent::of::<dyn ID3D12ShaderReflectionType, _>(object)
    }

    fn members(&self) -> &[(CString, Lent)] {
        match (&self.ty, self.all_members.get()) {
            (Some(ty), Some(all_members)) => &all_members[ty.members.clone()],
            _ => &[],
        }
    }
}

impl Class for TypeObject {
    const INTERFACES: &[Vtable<Self>] = &[Vtable::of::<dyn ID3D12ShaderReflectionType>()];
}

/// As in DXC, no two types are equal or related, and only a bad index gives the null object.
impl ID3D12ShaderReflectionType for TypeObject {
    unsafe fn GetDesc(&self, description: Out<TypeDesc>) -> Result {
        let Some(ty) = &self.ty else {
            return description.set(TypeDesc::default());
        };
        description.set(TypeDesc {
            class: ty.class as u32,
            variable_type: ty.variable_type,
            rows: ty.rows,
            columns: ty.columns,
            elements: ty.elements,
            member_count: ty.members.len() as u32,
            offset: ty.offset,
            name: self.name.as_ptr(),
        })
    }

    unsafe fn GetMemberTypeByIndex(&self, index: u32) -> Lent {
        match self.members().get(index as usize) {
            Some(&(_, ty)) => ty,
            None => self.null_type,
        }
    }

    unsafe fn GetMemberTypeByName(&self, name: NarrowStr) -> Lent {
        let wanted = name.get();
        for (name, ty) in self.members() {
            if wanted == Some(name) {
                return *ty;
            }
        }
        Lent::NULL
    }

    unsafe fn GetMemberTypeName(&self, index: u32) -> *const c_char {
        match self.members().get(index as usize) {
            Some((name, _)) => name.as_ptr(),
            None => std::ptr::null(),
        }
    }

    unsafe fn IsEqual(&self, _: Lent) -> Result {
        Err(HResult::S_FALSE)
    }

    unsafe fn GetSubType(&self) -> Lent {
        Lent::NULL
    }

    unsafe fn GetBaseClass(&self) -> Lent {
        Lent::NULL
    }

    unsafe fn GetNumInterfaces(&self) -> u32 {
        0
    }

    unsafe fn GetInterfaceByIndex(&self, _: u32) -> Lent {
        Lent::NULL
    }

    unsafe fn IsOfType(&self, _: Lent) -> Result {
        Err(HResult::S_FALSE)
    }

    unsafe fn ImplementsInterface(&self, _: Lent) -> Result {
        Err(HResult::S_FALSE)
    }
}
