//! The errors of the World and its plugins.

super::section! {
    /// An entity handle was used after its entity was despawned.
    StaleEntity = "stale-entity" { entity: String }
    expected "an entity that is still alive"
    hint "check `world.contains(entity)` before using a stored handle";

    /// An entity was asked for a component that it does not have.
    ComponentMissing = "component-missing" { entity: String, component: String }
    expected "entity {entity} to have `{component}`"
    hint "insert it first, or check with `world.has`";

    /// A resource was asked for that the World does not hold.
    ResourceMissing = "resource-missing" { resource: String }
    expected "the World to hold the resource `{resource}`"
    hint "add it with `scope.resource`, or take it as an `Option`";

    /// The declaration of a component, resource or event breaks a rule.
    InvalidDeclaration = "invalid-declaration" { name: String, reason: String }
    expected "a valid declaration of `{name}`, but {reason}"
    hint "change the declaration";

    /// One bundle holds the same component twice.
    DuplicateComponent = "duplicate-component" { component: String }
    expected "`{component}` at most once in a bundle"
    hint "remove one of them";

    /// A relationship, or the list of its target, was to be written in place.
    ComponentReadOnly = "component-read-only" { component: String }
    expected "`{component}` to be changed only through its relationship"
    hint "insert or remove the relationship, such as `ChildOf`, and the target's list follows";

    /// More entities would hold a component than its declaration allows.
    ComponentLimit = "component-limit" { component: String, limit: u32 }
    expected "at most {limit} entities with `{component}`"
    hint "remove it from another entity first, or raise its `limit`";

    /// A relationship would lead from an entity back to itself.
    RelationshipCycle = "relationship-cycle" { component: String, entity: String, target: String }
    expected "`{component}` to form no cycle, but {target} is {entity} or leads to it"
    hint "detach the target first, or choose another";

    /// A system or query writes something that it also reads or writes by another way.
    AccessConflict = "access-conflict" { owner: String, item: String }
    expected "`{owner}` to have no other access to `{item}`, which it writes"
    hint "ask for it once, or keep two queries apart with `With` and `Without` on a component that is not sparse";

    /// A query was asked for an entity that it does not match.
    QueryMismatch = "query-mismatch" { entity: String }
    expected "entity {entity} to match the query"
    hint "check with `query.contains(entity)`";

    /// `single` was called on a query that does not match exactly one entity.
    QueryNotSingle = "query-not-single" { query: String, found: u64 }
    expected "exactly one entity to match `{query}`, but found {found}"
    hint "narrow the query with `With`, spawn the entity, or loop over the query";

    /// A query cannot be served as spans.
    QuerySpanUnavailable = "query-span-unavailable" { reason: String, component: String }
    expected "a query whose rows lie side by side, but `{component}` is a sparse tag"
    hint "loop over its rows or its batches, or declare the tag without `sparse`";

    /// A span was used after rows had moved.
    StaleSpan = "stale-span" {}
    expected "a span that was made after the last spawn, despawn, insertion or removal"
    hint "ask the query for its spans again, or queue such changes until the loop has ended";

    /// A batch of commands was refused, and none of it was applied. The cause says why.
    CommandsRejected = "commands-rejected" { system: String, command: u64 }
    expected "every command of `{system}` to be valid, but command {command} is not"
    hint "fix the cause; nothing in the batch was applied";

    /// A name is not that of any system or set.
    UnknownSystem = "unknown-system" { name: String, schedule: String }
    expected "a system or set in `{schedule}`, but found `{name}`"
    hint "add it, or remove the reference to it";

    /// Two systems of one schedule were given the same name.
    DuplicateSystem = "duplicate-system" { name: String, schedule: String }
    expected "one system called `{name}` in `{schedule}`"
    hint "give it another name, or use `replace_system`";

    /// A name is not that of any schedule.
    UnknownSchedule = "unknown-schedule" { schedule: String }
    expected "a schedule that has a system, but found `{schedule}`"
    hint "add a system to it first";

    /// The `before` and `after` of some systems contradict each other.
    ScheduleCycle = "schedule-cycle" { schedule: String, cycle: Vec<String> }
    expected "an order for the systems of `{schedule}`"
    hint "remove one `before` or `after` among the systems in `cycle`";

    /// A system is ordered against one in another schedule.
    ScheduleScopeMismatch = "schedule-scope-mismatch" { system: String, schedule: String, name: String, other: String }
    expected "`{system}` to be ordered within `{schedule}`, but `{name}` is in `{other}`"
    hint "move one of them; an `Update` system can run `.before(FixedSteps)`";

    /// A system asked for something that can only happen between runs of its schedule.
    ScheduleRunning = "schedule-running" { schedule: String }
    expected "`{schedule}` not to be running"
    hint "do this between updates, or put the work in a schedule of its own";

    /// A system returned an error or panicked, which poisons the World. The cause says why.
    SystemFailed = "system-failed" { system: String, schedule: String }
    expected "the system `{system}` to succeed"
    hint "fix the cause, then recover the World from a snapshot or start again";

    /// Rust code panicked in a system or a plugin.
    Panicked = "panicked" { message: String }
    expected "no panic, but: {message}"
    hint "fix the code that panicked";

    /// The World was used after a system failed in it. The cause names the system.
    WorldPoisoned = "world-poisoned" {}
    expected "a World in which no system has failed"
    hint "fix the cause, then call `world.recover` with a snapshot or build a new World";

    /// A snapshot comes from another build, or from a World with other declarations.
    SnapshotMismatch = "snapshot-mismatch" { name: String, reason: String }
    expected "a snapshot of this build, but `{name}` {reason}"
    hint "take the snapshot again, or use a save, which matches fields by name";

    /// A handle to a World-owned buffer was used after the buffer was freed.
    StaleBuffer = "stale-buffer" {}
    expected "a buffer that has not been freed"
    hint "forget a handle when you free its buffer";

    /// One buffer was asked for twice in a lease.
    BufferLeased = "buffer-leased" {}
    expected "each buffer at most once in a lease"
    hint "name it once, or copy it to another buffer";

    /// A plugin failed to start, and all that it had added was undone. The cause says why.
    PluginFailed = "plugin-failed" { plugin: String }
    expected "the plugin `{plugin}` to start"
    hint "fix the cause";

    /// A plugin's clean-up failed. The rest of it still ran. The cause says why.
    PluginCleanupFailed = "plugin-cleanup-failed" { plugin: String }
    expected "the plugin `{plugin}` to stop cleanly"
    hint "fix the cause, and check what the clean-up left behind";

    /// A plugin asked for a service that it did not declare, or broke its promise to provide one.
    ServiceMisuse = "service-misuse" { plugin: String, service: String, reason: String }
    expected "`{plugin}` to use the service `{service}` as declared, but {reason}"
    hint "make the plugin's `needs` and `provides` match what it does";

    /// Two plugins in one scope provide the same service.
    ServiceConflict = "service-conflict" { plugin: String, service: String, provider: String }
    expected "one provider of `{service}`, but `{provider}` provides it already"
    hint "stop the other provider first, or give one its own scope with `isolates`";
}
