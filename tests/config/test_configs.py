from pathlib import Path

import pytest
from hydra import compose

from helpers.user_files import get_scores, write_custom_learner
from skewmetric.cli.commands.run import parse_jobs
from skewmetric.config.export import export_config, format_config
from skewmetric.config.instantiation import build_candidates, build_component
from skewmetric.config.jobs import resolve_job
from skewmetric.config.repository import GROUPS, ConfigRepository, initialize_hydra
from skewmetric.errors import InputError
from skewmetric.filesystem import get_resource_directory

REPOSITORY = ConfigRepository()


@pytest.mark.parametrize("group", GROUPS[1:])
def test_every_config_builds_with_its_search(group):
    for name in REPOSITORY.list_files(group):
        [component] = resolve_job({group: name}, (), REPOSITORY).grids[0][group]
        assert build_candidates(component, build_component(component), True, feature_count=10)


@pytest.mark.parametrize("name", [n for n in REPOSITORY.list_files("experiment") if n[0] != "_"])
def test_every_experiment_builds(name):
    job = resolve_job({"experiment": name}, (), REPOSITORY)
    for component in job.list_components():
        build_component(component)
    assert f"experiment: {name}\n" in format_config(export_config([job]))


def resolve_overrides(*overrides):
    return export_config(parse_jobs(overrides, ConfigRepository()))


def test_entry_sweep_expands_unless_overridden():
    learners = "learners=[euclidean,{use:manifold_dlsr,sweep:{lam:[1,2],latent_dim:[3]}}]"
    config = resolve_overrides(learners)["learners"]
    assert list(config) == ["euclidean", *(f"manifold_dlsr lam={i} latent_dim=3" for i in (1, 2))]
    assert [values.get("lam") for values in config.values()] == [None, 1, 2]
    config = resolve_overrides(learners, "learner.lam=5")["learners"]
    assert config["manifold_dlsr latent_dim=3"]["lam"] == 5
    with pytest.raises(InputError, match="list of values"):
        resolve_overrides("learners=[{use:dlsr,sweep:{lam:1}}]")


def test_tilde_deletes_a_key():
    config = resolve_overrides("experiment=compare", "~learner.search", "~tune", "~sampler")
    assert not [name for name, values in config["learners"].items() if "search" in values]
    assert (config["tune"], list(config["samplers"])) == (False, ["none"])
    config = resolve_overrides("sampler=smote_enn", "~sampler.smote.k_neighbors=5")
    assert list(config["samplers"]["smote_enn"]["smote"]) == ["_target_"]
    assert "search" in REPOSITORY.load_config("learner", "dlsr")


@pytest.mark.parametrize("override", ["~learner.lamda", "~learner.lam=2", "~tune", "~dataset"])
def test_tilde_without_a_match_raises(override):
    with pytest.raises(InputError, match="deletes nothing"):
        resolve_overrides("learner=dlsr", override)


def test_interpolations_resolve_in_overrides_and_files(working_directory, monkeypatch):
    monkeypatch.setenv("STUDY", "pilot")
    Path("conf/learner").mkdir(parents=True)
    Path("conf/learner/seeded.yaml").write_text(
        "_target_: skewmetric.ManifoldDLSR\nrandom_state: ${seed}\nlam: 1\nlatent_dim: ${lam}\n"
    )
    config = resolve_overrides(
        *("learner=seeded", "seed=7", "learner.lam=3", "evaluator.n_neighbors=${learner.lam}"),
        r"title=${oc.env:STUDY} ${dataset.name} ${learner.name} \${seed}",
    )
    learner = config["learners"]["seeded"]
    assert (learner["random_state"], learner["latent_dim"]) == (7, 3)
    assert config["evaluators"]["knn7"]["n_neighbors"] == 3
    assert config["title"] == "pilot wine seeded ${seed}"
    with pytest.raises(InputError, match="sed"):
        resolve_overrides("learner.random_state=${sed}")


def test_hydra_composes_the_configs():
    with initialize_hydra(get_resource_directory("conf")):
        config = compose("config", ["dataset=glass", "learner=dmbk", "learner.lam=1"])
    assert (config.dataset.name, config.learner.lam) == ("glass", 1)


@pytest.mark.parametrize("name", [n for n in REPOSITORY.list_files("learner") if "c_learn" in n])
def test_metric_learn_configs_run(run_harness, name):
    run = run_harness("dataset=iris", f"learner={name}", "protocol=holdout")
    assert get_scores(run)["accuracy"].item() > 0.8


@pytest.mark.parametrize(
    ("name", "content", "expected_message"),
    [
        ("dmbk", "_target_: custom_learner.CustomLearner", "same name"),
        ("invalid", "_target_: absent.CustomLearner", "No module 'absent'"),
        ("invalid", "_target_: custom_learner.Absent", "Cannot import"),
        ("invalid", "_target_: sklearn.svm.SVC", "no transform method"),
        ("invalid", "delay: 1", "needs a _target_"),
        ("invalid", "_target_: [", "cannot be read"),
    ],
)
def test_invalid_user_config_raises(
    run_harness, working_directory, name, content, expected_message
):
    write_custom_learner(working_directory)
    Path(f"conf/learner/{name}.yaml").write_text(content)
    with pytest.raises(InputError, match=expected_message):
        run_harness(f"learner={name}")


@pytest.mark.parametrize("module", ["lab", "lab.metrics", "lab.metrics.deep"])
def test_failed_import_in_user_module_is_named(run_harness, working_directory, module):
    write_custom_learner(working_directory)
    path = Path(*module.split(".")).with_suffix(".py")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("import absent_library\n")
    Path("conf/learner/invalid.yaml").write_text(f"_target_: {module}.Learner")
    with pytest.raises(InputError, match="No module named 'absent_library'"):
        run_harness("learner=invalid")
