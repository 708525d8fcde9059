_target_: skewmetric.datasets.packaged.Keel
name: keel/haberman
table: haberman
size: {rows: 306, features: 3, classes: 2, smallest: 81, largest: 225}
