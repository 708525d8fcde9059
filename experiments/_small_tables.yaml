# The datasets of suite=tables_test, each subsampled to at most 4,500 rows.
protocols: [{use: cv5, name: cv3, folds: 3}]
datasets:
  - {use: tables/seismic_bumps, max_rows: 4500}
  - {use: tables/student_dropout, max_rows: 4500}
  - {use: tables/page_blocks, max_rows: 4500}
  - {use: tables/coil2000, max_rows: 4500}
  - {use: tables/wine_quality, max_rows: 4500}
  - {use: tables/lending_club, max_rows: 4500}
  - {use: tables/mammography, max_rows: 4500}
  - {use: tables/sylva, max_rows: 4500}
  - {use: tables/cover, max_rows: 4500}
  - {use: tables/adult, max_rows: 4500}
  - {use: tables/connect4, max_rows: 4500}
