_target_: skewmetric.datasets.packaged.Keel
name: keel/iris0
table: iris
size: {rows: 150, features: 4, classes: 2, smallest: 50, largest: 100}
