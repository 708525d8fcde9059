# A dataset from openml.org. The other parameters are those of file.yaml. See docs/files.md.
_target_: skewmetric.datasets.user_sources.OpenML
id: null
name: null # openml_<id>
target: null # OpenML's default
positive: []
drop: []
group: null
time: null
keep: []
categorical: []
missing: null
