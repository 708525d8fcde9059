_target_: skewmetric.datasets.packaged.Keel
name: keel/ecoli-0-1-4-7_vs_2-3-5-6
table: ecoli
size: {rows: 336, features: 7, classes: 2, smallest: 29, largest: 307}
