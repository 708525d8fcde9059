# The development half of the KEEL suite. Defaults may be tuned on it.
#
# The split uses no scores. Datasets above 6,000 rows or 200 encoded features are excluded
# (fars, kr-vs-k, nursery, splice). The rest are grouped by the table that they relabel, and the
# tables are ordered by the rows of their largest dataset, then by name. The first, third, fifth
# and so on are for development; the others are for testing.
datasets:
  - keel/post-operative
  - keel/appendicitis
  - keel/iris0
  - keel/automobile
  - keel/glass-0-1-2-3_vs_4-5-6
  - keel/glass-0-1-4-6_vs_2
  - keel/glass-0-1-5_vs_2
  - keel/glass-0-1-6_vs_2
  - keel/glass-0-1-6_vs_5
  - keel/glass-0-4_vs_5
  - keel/glass-0-6_vs_5
  - keel/glass0
  - keel/glass1
  - keel/glass2
  - keel/glass4
  - keel/glass5
  - keel/glass6
  - keel/spectfheart
  - keel/haberman
  - keel/bupa
  - keel/dermatology
  - keel/dermatology-6
  - keel/monk-2
  - keel/led7digit
  - keel/led7digit-0-2-4-5-6-7-8-9_vs_1
  - keel/balance
  - keel/wisconsin
  - keel/pima
  - keel/vehicle0
  - keel/vehicle1
  - keel/vehicle2
  - keel/vehicle3
  - keel/flare
  - keel/flare-F
  - keel/winequality-white-3-9_vs_5
  - keel/winequality-white-3_vs_7
  - keel/winequality-white-9_vs_4
  - keel/winequality-red-3_vs_5
  - keel/winequality-red-4
  - keel/winequality-red-8_vs_6
  - keel/winequality-red-8_vs_6-7
  - keel/poker-8-9_vs_5
  - keel/poker-8-9_vs_6
  - keel/poker-8_vs_6
  - keel/poker-9_vs_7
  - keel/segment
  - keel/segment0
  - keel/shuttle-2_vs_5
  - keel/shuttle-6_vs_2-3
  - keel/shuttle-c0-vs-c4
  - keel/shuttle-c2-vs-c4
  - keel/page-blocks
  - keel/page-blocks-1-3_vs_4
  - keel/page-blocks0
