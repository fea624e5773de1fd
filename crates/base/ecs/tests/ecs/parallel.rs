//! Work on the pool.

use std::{
    sync::atomic::{AtomicUsize, Ordering::SeqCst},
    time::{Duration, Instant},
};

use super::*;

fn crowd(threads: usize, rows: u32) -> World {
    let mut world = World::new(0);
    world.set_threads(threads);
    spawn_all(&mut world, (0..rows).map(|number| (Health(number), Position::default())));
    world
}

/// A call that returns only once it has been made from two threads.
fn meeting() -> impl Fn() + Clone + Send + Sync {
    let arrived = Arc::new(AtomicUsize::new(0));
    move || {
        arrived.fetch_add(1, SeqCst);
        let start = Instant::now();
        while arrived.load(SeqCst) < 2 {
            assert!(start.elapsed() < Duration::from_secs(60), "nothing ran beside this");
            std::thread::yield_now();
        }
    }
}

#[test]
fn lanes_start_only_when_there_is_enough_work() -> Result<()> {
    for (rows, started) in [(1000, 0), (10_000, 3)] {
        let mut world = crowd(4, rows);
        world.add_system(Update, |mut rows: Query<&mut Health>| rows.par_for_each(|mut health| health.0 += 1))?;
        world.add_system(Update, |_: Query<&mut Position>| {})?;
        assert_eq!(world.threads_started(), 0);
        world.step()?;
        assert_eq!(world.threads_started(), started);
        assert!(world.query::<&Health, ()>()?.iter().map(|health| health.0).eq(1..=rows));
    }
    Ok(())
}

#[test]
fn a_pool_that_cannot_start_a_thread_runs_inline() -> Result<()> {
    // No system can give a thread a stack this large. The setting is read once, so the test runs itself again.
    const STACK: &str = "1000000000000000000";
    if std::env::var("RUST_MIN_STACK").as_deref() != Ok(STACK) {
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        again.args(["a_pool_that_cannot_start", "--test-threads=1"]).env("RUST_MIN_STACK", STACK);
        let output = again.output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{output:?}");
        return Ok(());
    }
    let mut world = crowd(4, 10_000);
    world.query::<&mut Health, ()>()?.par_for_each(|mut health| health.0 += 1);
    assert_eq!(world.threads_started(), 0);
    assert!(world.query::<&Health, ()>()?.iter().map(|health| health.0).eq(1..=10_000));
    Ok(())
}

#[test]
fn disjoint_systems_run_at_once_and_so_do_a_kernels_shards() -> Result<()> {
    let (mut world, meet) = (crowd(2, 10_000), meeting());
    let other = meet.clone();
    world.add_system(Update, move |_: Query<&mut Health>| meet())?;
    world.add_system(Update, move |_: Query<&mut Position>| other())?;
    world.step()?;
    let meet = meeting();
    world.query::<&mut Health, ()>()?.par_spans(|_| meet())
}

#[test]
fn shards_are_cut_alike_on_any_number_of_threads() -> Result<()> {
    let hash = |threads| {
        let mut world = crowd(threads, 10_000);
        let mut changed = QueryState::<(), Changed<Health>>::new(&mut world)?;
        changed.read(&world);
        world.query::<&mut Health, ()>()?.par_spans(|span| span.reverse())?;
        assert_eq!(changed.read(&world).count(), 10_000);
        Result::<_>::Ok(world.hash())
    };
    assert_eq!(hash(1)?, hash(8)?);
    assert_ne!(hash(1)?, crowd(1, 10_000).hash());
    Ok(())
}

#[test]
fn a_failure_on_a_lane_is_the_one_that_one_thread_meets() -> Result<()> {
    let error = |threads| {
        let mut world = crowd(threads, 20_000);
        let kernel = |mut rows: Query<&mut Health>| rows.par_for_each(|health| assert!(health.0 < 9000, "{health:?}"));
        world.add_system(Update, kernel.named("kernel")).unwrap();
        world.add_system(Update, |_: Query<&mut Position>| Err(Error::game("later"))).unwrap();
        failure(world.step())
    };
    assert_eq!(error(8), error(1));
    assert_eq!(error(8).cause.as_ref().unwrap().detail["message"], "Health(9000)");
    Ok(())
}

#[test]
fn a_failing_system_leaves_the_same_state_on_any_number_of_threads() {
    let hash = |threads| {
        let mut world = crowd(threads, 9000);
        world.add_system(Update, |_: Query<&mut Position>| Err(Error::game("first"))).unwrap();
        world.add_system(Update, |mut rows: Query<&mut Health>| rows.iter_mut().for_each(|mut it| it.0 += 1)).unwrap();
        failure(world.step());
        world.hash()
    };
    assert_eq!(hash(1), hash(8));
}
