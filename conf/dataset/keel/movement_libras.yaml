_target_: skewmetric.datasets.packaged.Keel
name: keel/movement_libras
table: movement_libras
size: {rows: 360, features: 90, classes: 15, smallest: 24, largest: 24}
