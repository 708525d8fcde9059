_target_: skewmetric.datasets.packaged.Keel
name: keel/vowel0
table: vowel
size: {rows: 988, features: 11, classes: 2, smallest: 90, largest: 898}
drop: [TT, SpeakerNumber]  # a train/test flag and an identifier
