_target_: skewmetric.datasets.packaged.Keel
name: keel/ecoli-0-1-4-7_vs_5-6
table: ecoli
size: {rows: 332, features: 6, classes: 2, smallest: 25, largest: 307}
