# The test part of the suite of application tables. No default may be tuned on it.
# docs/datasets.md#suites lists the overlap with development data.
datasets:
  - tables/seismic_bumps
  - tables/student_dropout
  - tables/page_blocks
  - tables/coil2000
  - tables/wine_quality
  - tables/lending_club
  - tables/mammography
  - tables/sylva
  - tables/cover
  - tables/adult
  - tables/connect4
