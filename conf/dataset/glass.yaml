_target_: skewmetric.datasets.packaged.PackagedText
name: glass
table: glass
size: {rows: 214, features: 9, classes: 6, smallest: 9, largest: 76}
credit: German 1987
terms: cite the donors
note: The id column is excluded, because it leaks the label.
files: glass/glass.data.txt
columns: [id, RI, Na, Mg, Al, Si, K, Ca, Ba, Fe, type]
target: type
drop: [id]
classes:
  1: building float
  2: building non-float
  3: vehicle float
  5: container
  6: tableware
  7: headlamp
positive: [vehicle float, container, tableware, headlamp]
