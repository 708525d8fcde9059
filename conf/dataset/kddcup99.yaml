_target_: skewmetric.datasets.tables.ExternalText
name: kddcup99
table: kddcup99
size: {rows: 494021, features: 41, classes: 5, smallest: 52, largest: 391458}
credit: MIT Lincoln Laboratory; Stolfo et al. 1999
terms: cite the donors
folder: kddcup99
url: https://ndownloader.figshare.com/files/5976042
file: kddcup.data_10_percent.gz
checksum: sha256:8045aca0d84e70e622d1148d7df782496f6333bf6eb979a1b0837c42a9fd9561
columns: [
  duration, protocol_type, service, flag, src_bytes, dst_bytes, land, wrong_fragment, urgent, hot,
  num_failed_logins, logged_in, num_compromised, root_shell, su_attempted, num_root,
  num_file_creations, num_shells, num_access_files, num_outbound_cmds, is_host_login,
  is_guest_login, count, srv_count, serror_rate, srv_serror_rate, rerror_rate, srv_rerror_rate,
  same_srv_rate, diff_srv_rate, srv_diff_host_rate, dst_host_count, dst_host_srv_count,
  dst_host_same_srv_rate, dst_host_diff_srv_rate, dst_host_same_src_port_rate,
  dst_host_srv_diff_host_rate, dst_host_serror_rate, dst_host_srv_serror_rate, dst_host_rerror_rate,
  dst_host_srv_rerror_rate, label,
]
target: label
classes: {
  back.: dos, land.: dos, neptune.: dos, pod.: dos, smurf.: dos, teardrop.: dos,
  normal.: normal,
  ipsweep.: probe, nmap.: probe, portsweep.: probe, satan.: probe,
  ftp_write.: r2l, guess_passwd.: r2l, imap.: r2l, multihop.: r2l, phf.: r2l, spy.: r2l,
  warezclient.: r2l, warezmaster.: r2l,
  buffer_overflow.: u2r, loadmodule.: u2r, perl.: u2r, rootkit.: u2r,
}
