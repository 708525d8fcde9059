_target_: skewmetric.datasets.packaged.Keel
name: keel/ecoli-0-2-6-7_vs_3-5
table: ecoli
size: {rows: 224, features: 7, classes: 2, smallest: 22, largest: 202}
