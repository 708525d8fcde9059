_target_: skewmetric.datasets.packaged.Keel
name: keel/vowel
table: vowel
size: {rows: 990, features: 11, classes: 11, smallest: 90, largest: 90}
drop: [TT, SpeakerNumber]  # a train/test flag and an identifier
