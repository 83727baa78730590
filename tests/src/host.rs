//! What the wasmtime host promises a controller.

use std::time::Duration;
use std::{fs, thread};

use kubeverdict::{CheckerSetup, Source, Verdict};
use kubeverdict_host::{CallError, Checker, Config, LoadError, Module};
use wit_component::{ComponentEncoder, StringEncoding};
use wit_parser::{ManglingAndAbi, Resolve};

use crate::support::{MODULE, artefact, component, config, example, root};

/// A component for `wit/` as `edit` leaves it, whose every function traps.
fn trapping_component(edit: impl Fn(String) -> String) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    for file in fs::read_dir(root().join("wit")).unwrap().map(Result::unwrap) {
        fs::write(folder.path().join(file.file_name()), edit(fs::read_to_string(file.path()).unwrap())).unwrap();
    }
    let mut resolve = Resolve::default();
    let (package, _) = resolve.push_dir(folder.path()).unwrap();
    let world = resolve.select_world(&[package], None).unwrap();
    let mut module =
        wit_component::dummy_module(&resolve, world, ManglingAndAbi::Standard32, wit_component::IndexType::I32);
    wit_component::embed_component_metadata(&mut module, &resolve, world, StringEncoding::UTF8, false).unwrap();
    ComponentEncoder::default().module(&module).unwrap().encode().unwrap()
}

/// Its verdict on [`changed_experiment`] shows whether it still knows the stored object.
fn checker_with_stored_experiment(module: &Module) -> Checker {
    let setup = CheckerSetup { old: vec![example("experiment-fixed.yaml")], ..Default::default() };
    module.checker(setup, &Default::default()).unwrap()
}

fn changed_experiment() -> Source {
    let text = example("experiment-fixed.yaml").text.replace("algorithmName: random", "algorithmName: tpe");
    Source::new("changed.yaml", text)
}

#[track_caller]
fn assert_remembers(checker: &Checker) {
    let experiment = checker.check(&changed_experiment()).unwrap().pop().unwrap();
    assert_eq!((experiment.verdict, experiment.findings[0].code.as_str()), (Verdict::Rejected, "immutable"));
}

#[test]
fn the_component_has_no_imports() {
    let wit_component::DecodedWasm::Component(resolve, world) =
        wit_component::decode(&fs::read(component()).unwrap()).unwrap()
    else {
        panic!("not a component")
    };
    assert_eq!((resolve.worlds[world].imports.len(), resolve.worlds[world].exports.len()), (0, 4));
}

#[test]
fn one_checker_serves_many_threads() {
    let checker = checker_with_stored_experiment(&MODULE);
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| (0..50).for_each(|_| assert_remembers(&checker)));
        }
    });
}

#[test]
fn a_memory_overrun_fails_that_call_alone() {
    let module = Module::from_file(component(), &config().memory_limit(8 << 20)).unwrap();
    let checker = checker_with_stored_experiment(&module);
    let large = Source::new("large", format!("{{\"a\": [{}0]}}", "0,".repeat(500_000)));
    assert!(matches!(checker.check(&large), Err(CallError::Memory(0x80_0000))));
    assert_remembers(&checker);
}

#[test]
fn loaded_crds_still_work_after_a_trap() {
    let module = Module::from_file(component(), &config().memory_limit(16 << 20)).unwrap();
    let checker = module
        .checker(CheckerSetup { context: vec![example("crd.yaml")], ..Default::default() }, &Default::default())
        .unwrap();
    let object = Source::new("object", example("crd.yaml").text.split_once("\n---\n").unwrap().1);
    let before = checker.check(&object).unwrap();
    assert!(checker.check(&Source::new("large", "#".repeat(32 << 20))).is_err());
    assert_eq!((before[0].verdict, checker.check(&object).unwrap()), (Verdict::Rejected, before));
}

#[test]
fn a_missed_deadline_fails_that_call_alone() {
    let module = Module::from_file(component(), &config().deadline(Duration::from_secs(2))).unwrap();
    let checker = checker_with_stored_experiment(&module);
    // Minutes of work, in little memory.
    let aliases = format!("a: &a [{}]\nb: [{}]\nitems: []\n---\n", "0,".repeat(2000), "*a,".repeat(90));
    assert!(matches!(checker.check(&Source::new("slow", aliases.repeat(10_000))), Err(CallError::Deadline(_))));
    assert_remembers(&checker);
}

#[test]
fn a_checker_outlives_traps_and_a_change_of_module() {
    let module = Module::from_file(component(), &config()).unwrap();
    let checker = checker_with_stored_experiment(&module);
    module.replace(&trapping_component(|wit| wit)).unwrap();
    for _ in 0..2 {
        let error = checker.check(&changed_experiment()).unwrap_err();
        assert!(matches!(&error, CallError::Trap(reason) if reason.contains("unreachable")), "{error}");
    }
    module.replace(&fs::read(component()).unwrap()).unwrap();
    assert_remembers(&checker);
    assert!(matches!(module.replace(b"\0asm\x0d\0\x01\0corrupt"), Err(LoadError::NotAComponent(_))));
    assert_remembers(&checker);
}

#[test]
fn dropped_checkers_give_their_memory_back() {
    let module = Module::from_file(component(), &config().memory_limit(16 << 20)).unwrap();
    let context =
        Source::new("large", format!("{{\"metadata\": {{\"name\": \"a\"}}, \"a\": \"{}\"}}", "x".repeat(1 << 20)));
    for _ in 0..50 {
        module
            .checker(CheckerSetup { context: vec![context.clone()], ..Default::default() }, &Default::default())
            .unwrap();
    }
}

#[test]
fn a_wrong_module_is_refused_with_what_is_missing() {
    let refusal = |wasm: &[u8]| Module::from_bytes(wasm, &Config::default()).unwrap_err().to_string();
    let edited = |from: &'static str, to: &'static str| refusal(&trapping_component(move |wit| wit.replace(from, to)));
    assert_eq!(
        edited("export validate;", ""),
        "not a kubeverdict component: it lacks the interface kubeverdict:core/validate@1.0.0"
    );
    assert_eq!(
        edited(" merge: func", " combine: func"),
        "not a kubeverdict component: kubeverdict:core/status@1.0.0 lacks the function merge"
    );
    assert!(
        edited("held: bool", "held: u8")
            .contains("next-namespace-pass in kubeverdict:core/order@1.0.0 has other types")
    );
    assert!(edited("export types;", "export types; import clock: func() -> u64;").contains("it imports clock"));
    assert!(edited("@1.0.0", "@2.0.0").contains("it lacks the interface kubeverdict:core/status@1.0.0"));
    assert!(refusal(&fs::read(artefact("kubeverdict-policy.wasm")).unwrap()).contains("it is a core module"));
    assert!(refusal(b"").contains("magic number"));
    assert!(matches!(Module::from_file("absent.wasm", &Config::default()), Err(LoadError::Read { .. })));
}

#[test]
fn a_later_minor_version_loads() {
    let later = trapping_component(|wit| {
        wit.replace("@1.0.0", "@1.3.0").replace(" merge: func", " added: func();\n merge: func")
    });
    Module::from_bytes(&later, &Config::default()).unwrap();
}

#[test]
fn compiled_code_is_cached_and_a_damaged_cache_is_replaced() {
    let (wasm, home) = (trapping_component(|wit| wit), tempfile::tempdir().unwrap());
    let folder = home.path().join("cache");
    let load = || Module::from_bytes(&wasm, &Config::default().cache_in(&folder)).unwrap();
    load();
    let files: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    let [file] = files.as_slice() else { panic!("expected one cached file: {files:?}") };

    fs::File::options().write(true).open(file).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    load();
    assert_eq!(fs::metadata(file).unwrap().modified().unwrap(), std::time::UNIX_EPOCH, "it was compiled again");

    let whole = fs::read(file).unwrap();
    let mut damaged = whole.clone();
    damaged[whole.len() / 2] ^= 1;
    fs::write(file, damaged).unwrap();
    load();
    assert!(fs::read(file).unwrap() == whole, "the damaged file was kept");
}

#[cfg(unix)]
#[test]
fn a_cache_that_others_can_write_to_is_not_used() {
    let folder = tempfile::tempdir().unwrap();
    fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(0o777)).unwrap();
    Module::from_bytes(&trapping_component(|wit| wit), &Config::default().cache_in(folder.path())).unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}
