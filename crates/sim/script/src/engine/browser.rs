//! A script in the worker's own engine. It is evaluated as text, so it is freed once nothing refers to it.
//!
//! Invariant: the worker's globals are shared, so the script is given all else through its host object.

use std::{cell::Cell, rc::Rc};

use js_sys::{Array, Function, Object, Reflect, Uint8Array, WebAssembly::Memory};
use wasm_bindgen::prelude::*;

use super::{Fault, Js, Limits, Slot, Thrown, math};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_name = String)]
    fn text_of(value: &JsValue) -> Result<String, JsValue>;
    /// Through `globalThis`, the text is evaluated outside this module's scope.
    #[wasm_bindgen(catch, js_namespace = globalThis, js_name = eval)]
    fn evaluate(text: &str) -> Result<JsValue, JsValue>;
}

type Call = dyn Fn(u32, JsValue, JsValue, JsValue, JsValue, JsValue) -> Result<JsValue, JsValue>;

pub(super) struct Realm {
    host: Object,
    /// Whether the game's own code holds a view of our memory.
    exposed: Rc<Cell<bool>>,
    _call: Closure<Call>,
    _math: Vec<Closure<dyn Fn(f64, f64) -> f64>>,
}

fn get(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

fn set(object: &Object, name: &str, value: &JsValue) {
    Reflect::set(object, &name.into(), value).expect("an ordinary object");
}

fn memory() -> Memory {
    wasm_bindgen::memory().unchecked_into()
}

impl Realm {
    pub fn new(slot: &Rc<Slot>, _: Limits) -> Self {
        let (host, functions, exposed) = (Object::new(), Object::new(), Rc::new(Cell::new(false)));
        let (slot, lent) = (slot.clone(), exposed.clone());
        let call = Closure::<Call>::new(move |function, a, b, c, d, e| {
            let result = slot.call(function, &mut [a, b, c, d, e].map(take));
            result.map(|result| give(result, &lent)).map_err(JsValue::from)
        });
        let math = math::FUNCTIONS.iter().map(|&(name, function)| {
            let closure = Closure::<dyn Fn(f64, f64) -> f64>::new(function);
            set(&functions, name, closure.as_ref());
            closure
        });
        let math = math.collect();
        set(&host, "math", &functions);
        set(&host, "call", call.as_ref());
        Self { host, exposed, _call: call, _math: math }
    }

    /// A worker cannot interrupt itself, so it tells its page what it is about to run.
    pub fn begin(&self, label: &str) {
        tell(&label.into());
    }

    /// The worker itself hears of a promise that failed.
    pub fn end(&self) -> Option<Thrown> {
        tell(&JsValue::UNDEFINED);
        None
    }

    pub fn evaluate(&self, name: &str, text: &str) -> Result<(), Fault> {
        let modules: Function = evaluate(&format!("{text}\n//# sourceURL={name}")).map_err(threw)?.unchecked_into();
        set(&self.host, "exports", &modules.call1(&JsValue::UNDEFINED, &self.host).map_err(threw)?);
        Ok(())
    }

    pub fn call(&self, entry: &str, arguments: Vec<Js>) -> Result<Js, Fault> {
        let arguments: Array = arguments.into_iter().map(|argument| give(argument, &self.exposed)).collect();
        let entry: Function = get(&self.host, entry).unchecked_into();
        entry.apply(&JsValue::UNDEFINED, &arguments).map(take).map_err(threw)
    }

    /// Growing the memory, if only by nothing, detaches every view of it.
    pub fn revoke(&self) {
        if self.exposed.take() {
            memory().grow(0);
        }
    }

    pub fn memory(&self) -> usize {
        0
    }
}

fn tell(running: &JsValue) {
    if let Some(listener) = get(&js_sys::global(), "orielRunning").dyn_ref::<Function>() {
        let _ = listener.call1(&JsValue::UNDEFINED, running);
    }
}

pub(super) fn take(value: JsValue) -> Js {
    if value.is_null_or_undefined() {
        return Js::Null;
    }
    (value.as_f64().map(Js::Number))
        .or_else(|| value.as_string().map(Js::Text))
        .or_else(|| value.as_bool().map(Js::Bool))
        .or_else(|| value.dyn_ref::<Uint8Array>().map(|bytes| Js::Bytes(bytes.to_vec())))
        .unwrap_or(Js::Other)
}

pub(super) fn give(value: Js, exposed: &Cell<bool>) -> JsValue {
    match value {
        Js::Null | Js::Other => JsValue::NULL,
        Js::Bool(truth) => truth.into(),
        Js::Number(number) => number.into(),
        Js::Text(text) => text.into(),
        Js::Bytes(bytes) => Uint8Array::from(bytes.as_slice()).into(),
        Js::Loan(loan) => {
            exposed.set(exposed.get() || loan.exposed);
            Uint8Array::new_with_byte_offset_and_length(&memory().buffer(), loan.at as u32, loan.size as u32).into()
        }
    }
}

fn threw(value: JsValue) -> Fault {
    let (message, stack) = (text_of(&value).unwrap_or_default(), get(&value, "stack").as_string().unwrap_or_default());
    Fault::Threw(Thrown { message, stack, coded: get(&value, "orielJson").as_string() })
}
