# The development part of the suite of application tables. Defaults may be tuned on it.
datasets:
  - tables/oil
  - tables/kc1
  - tables/pc1
  - tables/jm1
  - tables/abalone
  - tables/churn
  - tables/stackoverflow_remote
  - tables/satimage
  - tables/ann_thyroid
  - tables/taxi_tip
  - tables/credit_default
  - tables/shuttle
