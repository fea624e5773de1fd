//! How long cooking takes for many small sources: `cargo bench -p oriel-cook`. The last line is JSON.

use std::{fs, time::Instant};

use oriel_cook::{Schemas, cook_project};
use oriel_core::json;

fn main() {
    let mut rows = Vec::new();
    for count in [1_000, 10_000] {
        let project = tempfile::tempdir().unwrap();
        for at in 0..count {
            let folder = project.path().join(format!("assets/{}", at / 100));
            fs::create_dir_all(&folder).unwrap();
            let (picture, shape) = (format!("{}.png", at / 4), format!("{}.obj", at / 4));
            let write = |name: String, text: String| fs::write(folder.join(name), text).unwrap();
            match at % 4 {
                0 => {
                    let texel = |x, y| image::Rgb([(x + at) as u8, (y + (at >> 8)) as u8, 0]);
                    image::RgbImage::from_fn(32, 32, texel).save(folder.join(picture)).unwrap();
                }
                1 => write(shape, format!("v 0 0 0\nv {at} 0 0\nv 0 1 0\nf 1 2 3\n")),
                2 => write(format!("{at}.material.json"), format!(r#"{{ "baseColorMap": "{picture}" }}"#)),
                _ => write(
                    format!("{at}.scene.json"),
                    format!(r#"{{ "entities": {{ "a": {{ "scene": "{shape}" }} }} }}"#),
                ),
            }
        }
        let time = |cooked| {
            let start = Instant::now();
            let report = cook_project(project.path(), Schemas::default(), false, &|_, _| {}).unwrap();
            assert_eq!((report.cooked, report.problems), (cooked, Vec::new()));
            start.elapsed().as_secs_f64() * 1000.0
        };
        let cold = time(count);
        let mut warm = [0; 9].map(time);
        warm.sort_by(f64::total_cmp);
        println!("{count} sources: cold {cold:.0} ms, warm {:.0} ms (median of 9)", warm[4]);
        let warm_name = if count == 1_000 { "cook-warm".into() } else { format!("cook-warm-{count}") };
        rows.extend([(warm_name, warm[4]), (format!("cook-cold-{count}"), cold)].map(|(workload, time)| {
            json!({ "workload": workload, "unit": "ms", "oriel": time, "peer": null, "peerName": null, "ratio": null })
        }));
    }
    println!("{}", json!({ "rows": rows }));
}
