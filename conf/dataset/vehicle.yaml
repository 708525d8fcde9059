_target_: skewmetric.datasets.packaged.PackagedText
name: vehicle
table: vehicle
size: {rows: 846, features: 18, classes: 4, smallest: 199, largest: 218}
credit: Mowforth and Shepherd, Turing Institute, Glasgow
terms: acknowledge the Turing Institute
files: vehicle/xa?.dat.txt
separator: \s+
columns: [
  compactness, circularity, distance_circularity, radius_ratio, axis_aspect_ratio,
  length_aspect_ratio, scatter_ratio, elongatedness, axis_rectangularity, length_rectangularity,
  major_variance, minor_variance, gyration_radius, major_skewness, minor_skewness, minor_kurtosis,
  major_kurtosis, hollows_ratio, class,
]
target: class
classes: {van: van, saab: saab, bus: bus, opel: opel}
