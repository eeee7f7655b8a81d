apiVersion: modelseal.dev/v1alpha1
kind: LedgerSegment
metadata:
  name: ledger-000000000023
  namespace: modelseal
spec:
  first: 23
  entries:
  - '{"body":{"count":1,"data":"eJzdV01v3DYQ/SuGzo4z5PBzgR7a9FwERU4NchiSw7ViWXIlbQyjyH/vcL3+SLstvEiaQ7ELLERph3yP772h3v/RrXc33G26xNt+7M47WuVCg/avQL0C/U7ZjZYv/Cb3KmW5+/iXm2no852MX/Vjkes3w7TsZn4zjevcnjzvRrpuDy4rjYXmIiNlyrtrHtskyyVp6zYKIQEarsTB+4qoQg0x1RQCZAgFa4rJWTCmQDZg2WhtiY2MIETfil7TSFuepeb1VHhYmIbu8+fzl2LTL8D2bt4t69uHwZfg0sUpxR58LEqVSJlSNZ7ZFq+0LwRK1YzB2OhDxBx1Li5mBGAAiMhfjwsvbAxS+wg8Hudp2K/3HsxyQ3kPe54amnzYwl/+gvOEyc2FD0GpeGTymQemhY9PnXZjGfiJRgBdKxOGoF1hU9jr4FQuEMmDTVroSoWK18oB2JihqSlUp0Q1xNk87dbsGqWNSLlY516o/Reo57LMT/3ST2O3UefdJ5772nP58Sha2MPM9/p/WnusBtkHCuB1ipmqy5GAcibtEEJSyoVUseRkGJMthlRwWZOJaANr/2x5T0WdNzFXYCM1bYnc8GKFoEMMyojanDUuJxttikKHQwxOmABRHboCKEXXJuanitlr9lioikSthxK8QkXWGWuFyVw0EtaaxHvZOa3IYw2hbYWWj49tmbJ519P6T/R8IQa6kYeFzqXbvO9E4N2H806YLjw2GchQzjtBfLc5q+oHuIjqbBrPNMBZFs0s3YdTNejgmAFO06C4MjMSV59zKkJ2tVCQiYmKSbIXRZyGvgRMQdzuSjWabUaXIDDlZxr031uD4puYU4WcDWcXkSQ1jTYiSTZZ1ElWlu1kIyVSJV4LKLReMQX2ybEN/y8NHsQg4TckylffNGa+n7DhWKp+3JUtHyK9L0/IiiiQKIEvtVaInNFXHTkIq1gVCvFBSwZJn+CiIJaQUzDVm5BQ2FZNvAOlvWAvp6GJcum34wHmtgEeqSEUtMsufeS87u88dEGCoiyjZ4k7oU1SLXuLxSiRl8k6+qh1MU56n5ewJGeMyIBFmByyS7GV/XtvDbFAy0pvIcnSiWLVNllnK6DWOTYFG0lUgFKU/NgqcVu9M0plmVXtnUVL81U39Gu/pbWZ7IRoObYDt/16WWa6lS79aHjxznK/Jwdynh0QvpaaZyAO05zd0nImmTFd8SnNGuHCIEbnjgXlg1WOJuUB5WOS3U7z1TBRk9/PfDNMd23fXj/evrlsmbvpfpWiXH66L7tMuzk/huNK85bXh3Y98+87XsTU3UYCg0+BdATLwvOnftweh/Js6W+n8no//Tc/jPxHHlcJyUGxQQ7PMcekrVVaRCT9SFnyMbRAFoUlkqOo9REk6COiSdGTHDrhmcelNfXiaUoDn2h1LzA9iRuLQVlCsLbmlOQQLEd6cZ1jaRBeCHGotPEpSaAjaJuTtEtLFo9bPUZrIlsvLwKEyhStxe1BDlHOiwlUFbubKE/qYAhRss3I+SlRENvIG4WqQvmHPwFOSsA5","document":"sha256:c9cc18f1b2762aa9cf3837d81117d70c5f371319751198f396613e41e830050c","index":0,"type":"part"},"number":23,"previous":"sha256:651fbc28da15cbe7b15bbb25fac76236a985f6797409eb500bf0e2253e4cfebc","recordedAt":"2027-01-02T15:25:35.314236Z"}'
  - '{"body":{"at":"2027-01-02T15:25:35.314164Z","document":"sha256:c9cc18f1b2762aa9cf3837d81117d70c5f371319751198f396613e41e830050c","start":23,"type":"checkpoint"},"number":24,"previous":"sha256:a16421982ca88df77a17ad1f1192e031a74fa56678112fac9abdae6d9a7317c7","recordedAt":"2027-01-02T15:25:35.314236Z"}'
  publicKey: |
    -----BEGIN PUBLIC KEY-----
    MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE0Zpv0zdTqwceThj+Tt3LYc9yWemH
    UxOJeg5/nwjgElwc0CuvmngxftwH/5WihARYRxz9jZCe/VEnahwlAZeTLg==
    -----END PUBLIC KEY-----
  signature: MEUCIQDgL5psHMKkmeW+d5djvkF4ZyAwpfuMBwS7eF8yTYk8WAIgZ+ndvBUQC/WLw9/HoGkUkPXDUYNLVNiRkt/BFIiXaDo=
  closed: false
