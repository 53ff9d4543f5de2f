// Checks at compile time, for the `released.rs` of each public crate.

/// With arguments of these types, the expression has that type.
macro_rules! call {
    (($($argument:ident: $kind:ty),*) -> $result:ty = $body:expr) => {{
        fn call<'a>($($argument: $kind),*) -> $result {
            $body
        }
    }};
}

/// The struct has these public fields, and may have more.
macro_rules! fields {
    ($owner:ty; $($field:ident: $kind:ty),*) => {{
        fn fields<'a>(owner: $owner) {
            $(let _: $kind = owner.$field;)*
        }
    }};
}

/// The type implements these traits.
macro_rules! has {
    ($owner:ty: $($bounds:tt)*) => {{
        fn has<T: $($bounds)*>() {}
        let _ = has::<$owner>;
    }};
}
