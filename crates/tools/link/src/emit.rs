//! Writes a script's text: one helper, the namespaces, then each module with its holes filled.

use oriel_assets::{Script, ScriptMark};
use oriel_core::{Result, Value};

use crate::{
    bindings::{Bindings, Filling},
    graph::{Binding, Graph},
    module::Piece,
};

const OPENING: &str = r#"(function (__host) {"use strict";
const __orielName = (f, now, value) => {
  if (Object.getOwnPropertyDescriptor(f, "name")?.value === now) Object.defineProperty(f, "name", { value });
};
"#;

struct Writer {
    script: Script,
    /// The line and column that come next.
    at: (u32, u32),
}

impl Writer {
    fn write(&mut self, text: &str) {
        self.script.text.push_str(text);
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.at = (self.at.0 + 1, 1);
            }
            self.at.1 += if line.is_ascii() { line.len() } else { line.encode_utf16().count() } as u32;
        }
    }
}

pub fn script(graph: &Graph) -> Result<Script> {
    let Bindings { fillings, namespaces, names } = Bindings::of(graph)?;
    let mut out = Writer { script: Script::default(), at: (1, 1) };
    out.write(OPENING);
    for (&module, members) in &namespaces {
        let getter = |(name, binding): (&String, _)| {
            format!(", get {}() {{ return {}; }}", Value::from(name.as_str()), names[binding])
        };
        let object = format!("{{ __proto__: null{} }}", members.iter().map(getter).collect::<String>());
        let tagged = format!("Object.defineProperty({object}, Symbol.toStringTag, {{ value: \"Module\" }})");
        out.write(&format!("const {} = Object.freeze({tagged});\n", names[&Binding::Namespace(module)]));
    }
    for (file, (&module, fillings)) in fillings.iter().enumerate() {
        let module = &graph.modules[module];
        out.script.files.push(module.name.clone());
        for piece in &module.pieces {
            match piece {
                Piece::Code(range) => out.write(&module.code[range.clone()]),
                &Piece::Mark(line, column) => {
                    out.script.marks.push(ScriptMark { at: out.at, file: file as u32, from: (line, column) });
                }
                Piece::Hole(number) => match &fillings[*number] {
                    Filling::Variable(binding) => out.write(&names[binding]),
                    Filling::Member(binding, property) => out.write(&format!("{}.{property}", names[binding])),
                    Filling::KeepName(binding, own) if names[binding] != *own => {
                        out.write(&format!("__orielName({0}, \"{0}\", \"{own}\")", names[binding]));
                    }
                    Filling::KeepName(..) | Filling::Unused => {}
                },
            }
        }
    }
    let with_kernels = graph.modules.iter().enumerate().filter(|(_, module)| module.has_kernels());
    let kernels: String = with_kernels
        .map(|(at, module)| format!(" {}: {},", Value::from(module.name.as_str()), names[&Binding::Namespace(at)]))
        .collect();
    let entry = &names[&Binding::Namespace(graph.entry())];
    out.write(&format!("__host.kernels = {{{kernels} }};\nreturn {entry};\n}})"));
    Ok(out.script)
}
