use std::path::Path;

use crate::support::Project;

#[test]
fn only_variables_that_a_system_changes_are_warned_of() {
    let main = "import { bump, shared } from './other';
        let frames = 0, mesh;
        const seen = new Set(), scratch = makeVector(), table = [1];
        function named() { seen.add(1); }
        table.push(2);
        export default function game(scope) {
          let captured = 0;
          mesh = 'set once';
          scope.system(Update, 'a', () => { frames++; let own = 0; own++; scratch.set(table[0]); bump(); });
          scope.system(Update, 'b', named);
          scope.system(Update, 'c', function () { shared.inner.score += 1; captured = 1; });
        }";
    let other = "let count = 0, idle = 0; export const shared = { inner: {} };
        export const bump = () => deeper();
        function deeper() { count += 1; }
        export function unused() { idle += 1; }";
    let warnings =
        Project::of(&[("main.ts", main), ("other.ts", other)]).linker().state_outside_world(Path::new("main.ts"));
    let found: Vec<_> = (warnings.unwrap().iter())
        .map(|it| format!("{} {}", it.detail["variable"].as_str().unwrap(), it.detail["line"]))
        .collect();
    assert_eq!(found, ["seen 4", "frames 9", "shared 11", "captured 11", "count 3"]);
}
