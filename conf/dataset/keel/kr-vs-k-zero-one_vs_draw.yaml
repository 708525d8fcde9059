_target_: skewmetric.datasets.packaged.Keel
name: keel/kr-vs-k-zero-one_vs_draw
table: kr-vs-k
size: {rows: 2901, features: 6, classes: 2, smallest: 105, largest: 2796}
