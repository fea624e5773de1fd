//! The functions of `Math` whose last bit JavaScript leaves to each engine.

/// A function of one number ignores the second.
pub(super) type Function = fn(f64, f64) -> f64;

pub(super) const FUNCTIONS: &[(&str, Function)] = &[
    ("acos", |x, _| libm::acos(x)),
    ("acosh", |x, _| libm::acosh(x)),
    ("asin", |x, _| libm::asin(x)),
    ("asinh", |x, _| libm::asinh(x)),
    ("atan", |x, _| libm::atan(x)),
    ("atan2", libm::atan2),
    ("atanh", |x, _| libm::atanh(x)),
    ("cbrt", |x, _| libm::cbrt(x)),
    ("cos", |x, _| libm::cos(x)),
    ("cosh", |x, _| libm::cosh(x)),
    ("exp", |x, _| libm::exp(x)),
    ("expm1", |x, _| libm::expm1(x)),
    ("hypot", libm::hypot),
    ("log", |x, _| libm::log(x)),
    ("log10", |x, _| libm::log10(x)),
    ("log1p", |x, _| libm::log1p(x)),
    ("log2", |x, _| libm::log2(x)),
    // C has 1 for these, and JavaScript has no number.
    ("pow", |x, y| if x.abs() == 1.0 && !y.is_finite() { f64::NAN } else { libm::pow(x, y) }),
    ("sin", |x, _| libm::sin(x)),
    ("sinh", |x, _| libm::sinh(x)),
    ("tan", |x, _| libm::tan(x)),
    ("tanh", |x, _| libm::tanh(x)),
];
