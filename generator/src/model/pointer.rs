//! What C does not say about a data pointer. Handles and function pointers need none of it.

#[derive(Clone, Debug, PartialEq)]
pub struct PointerUse {
    pub direction: Direction,
    pub nullable: bool,
    pub extent: Extent,
    /// The library may use the memory after the call has returned.
    pub retained: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    InOut,
}

/// How much memory lies behind the pointer. Counts name a sibling parameter or field; a count that
/// is itself a pointer holds the capacity before the call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Extent {
    /// This many elements; mostly one.
    Fixed(u64),
    Elements(String),
    Bytes(String),
    /// Up to and including a zero element; for `char`, a string.
    Terminated,
    /// Memory whose size no other argument tells.
    Unchecked,
    /// A value that the library does not dereference as host memory: user data, an address used as
    /// a key, or another API's handle.
    Address,
}
