# What the files in stored/ mean. Add to this; never change it.
records: {a-compiler: 'sha256:030c045bf6dceaf2b57f8dd56e1f71bcd88386e0ed7407f59ba01d5fb93b5f5c', a-config: 'sha256:c086807245cf5e2c158312d121cb6075589061e6b6c6cb1700b52eb89ab7032e',
  a-environment: 'sha256:8637d8af293df35119c046ad5ac793abcef7665cfdf541d46602d4d3d30379e1', a-hardware: 'sha256:5663fc058291cedacf71499331ada9b591d3f3faf4593c6913ed9d89b5ddcb5a',
  a-prompt: 'sha256:ef90a49ca2cf45f74ae8b5ffca07c639bf713046dcecaab6d9e70a81a9011782', a-routing: 'sha256:59dccff669770e3143c03eaefb5975159b55b821fdb41b6b4dfe5e06c7d1d227',
  accuracy: 'sha256:6438ab5283d98e583d78db3cea610ce23633061e8602e5647b101f80270bf715', calibration-r7: 'sha256:4a2b4b7f60ba99024534054c6cddae1da9b338daa02ac827daec8717b630ded1',
  encoder: 'sha256:818ba25d8e6e6e58d1920ef2815b3a25b1838b8bb1a8d9e1556c39a2bc6aeec4', head-r7: 'sha256:0ad81e13e54e2d0ea9e6f4efa5499a5c324b59b394bc9071b6210b6952596f3e',
  held-out: 'sha256:9a31c16d8411c4c358c4a52fd3b93ebbb9cd9a46e8ae36bc67b7be5583033626', image-r7: 'sha256:2a76b399076d6865c068963b9b65a19d0abd1fb309753ccd10a7591f9a4c90ed',
  pool: 'sha256:5bfb21d450c05a8367ab44c80cecc59680a1cb9341291064b119ded07adcec2c', prepare-r7: 'sha256:82d445c2ff406840eba7e533c98eac4bc70c3105bf59c0499baf40a39e4abb6a',
  prepared-r7: 'sha256:bd28e4353ecbc793e74df16529f995f68a4b4bb9b4a7a28a43a3b79aeb246599', r7: 'sha256:0300ce3aef7ccbdf08f50d3eaeaad4b0e4d59837d83b8d116df42e5c36b08eac',
  recipe-r7: 'sha256:8aa8e5278d9e547c91c0a96fb3e8258ab5061066be6f94e866f40a90303174b8', shared-source: 'sha256:50ed521aff7ee86a3341eeb37719f6d81312ef7e41a632629ec39775aa05048e',
  source-r7: 'sha256:3566514397d4ef434294b8dbcc72c6bc02742af9ad8f163624e21bd839413aaa', tokenizer-r7: 'sha256:303f1cb30f2b9a27a8f722a1c1e21af6cda401125736a734903255b2cf6c2748',
  train-r7: 'sha256:ca019756b578950f178e92431cc8966e35e7ca529f7be7bdbbf9bc1bc675ca52', train.py: 'sha256:7346ebedee4ea996d2eb1598a6ae0b7e42313a0e4bf4823f32e6fe77598de73a'}
claims:
  approval: {digest: 'sha256:21cc625bae936a77a3dde887bbe45d3027a7cbea00a67fc06855d0bc0e2d746b', signer: ben, key: 'sha256:66aa1feac42e462b0839e9d392ecbafcaf9de2103ef6551c81d3a397860b763e',
    role: release-approver}
  build: {digest: 'sha256:a7a88b3a3d5a377edc894c3557a48bf4349a4704d52d5528d0603fb6a5fa493e', signer: trainer, key: 'sha256:ebd025c99edfabd9757a8710fabd01c1793e08070bbd2f3f104937bc87aa01ec',
    role: builder}
  conflict: {digest: 'sha256:75abbf30ea4ebeb0bbb99141d018dac5921bd7ab3f605f23704ace983ded50ee', signer: governance, key: 'sha256:bf01c7fbd7419d7368d681e46c80b8fad169b539e12672c01ba76a16f78e2222',
    role: governance}
  data-use: {digest: 'sha256:180d649089aced3ba92e6cdd6dd60041606d4356ec76f5fe821ea7e5be86f07b', signer: data-office, key: 'sha256:953a41c7fe1293cf6eaf0a88d58a31bd1e432ad2f3862863c838805e3ff0a97e',
    role: data-office}
  declaration: {digest: 'sha256:3cda14111fc9da1eee5cd03a091c1c18e136285088561d31ff168f0e3c2c9a57', signer: data-office,
    key: 'sha256:953a41c7fe1293cf6eaf0a88d58a31bd1e432ad2f3862863c838805e3ff0a97e', role: data-office}
  deliverable: {digest: 'sha256:3cf538f868ec2e52ba7e034df8159761147716df5e9de09e7228dd962b2514d2', signer: governance, key: 'sha256:bf01c7fbd7419d7368d681e46c80b8fad169b539e12672c01ba76a16f78e2222',
    role: governance}
  evaluation: {digest: 'sha256:6cc1de77e30a153e2b62cb05202f89147f592874b7d0bb41c51639e737f428e9', signer: evaluator, key: 'sha256:1bea3eccbd64a798c34cf51e266f32199bc848abf5624f9401790e5e5dc412df',
    role: evaluator}
  hold: {digest: 'sha256:a356bba0b34bf60b23a20df1fc533224d51b904503223207d9cbc383728b9789', signer: governance, key: 'sha256:bf01c7fbd7419d7368d681e46c80b8fad169b539e12672c01ba76a16f78e2222',
    role: governance}
  reinstatement: {digest: 'sha256:0ff4a516cecf42661a03592bfcf26673aaae3bee62bb8992c445ca4c30a689bb', signer: governance,
    key: 'sha256:bf01c7fbd7419d7368d681e46c80b8fad169b539e12672c01ba76a16f78e2222', role: governance}
  rejection: {digest: 'sha256:e7140945d07572df6b538c2441b31b10db97bc1bcfbabe6f0804669388c960c0', signer: ana, key: 'sha256:97080eaa5792795f9ad44e77d17b8a2d7720937dc28c255fcd0bb49438f53c7d',
    role: release-approver}
  resolution: {digest: 'sha256:9de7ce82c2dcbe2a85a6c4617f2128e40524f1f537aec232e9663dfe3d552d0b', signer: governance, key: 'sha256:bf01c7fbd7419d7368d681e46c80b8fad169b539e12672c01ba76a16f78e2222',
    role: governance}
  retirement: {digest: 'sha256:99c1978b459e80a8fdbd3753618b07af3a8220efc01e85377bf9dd73d3c9585e', signer: ana, key: 'sha256:97080eaa5792795f9ad44e77d17b8a2d7720937dc28c255fcd0bb49438f53c7d',
    role: release-approver}
  selection: {digest: 'sha256:8a75bd126ffe0939d59ee13c2dfabf4131e6dd0a480f379f57b54ec790ba3e02', signer: trainer, key: 'sha256:ebd025c99edfabd9757a8710fabd01c1793e08070bbd2f3f104937bc87aa01ec',
    role: builder}
  supersession: {digest: 'sha256:f15c631e931c2b1d2e0f6bac93187c23b36ce09edfe4e4429284ab50e1e89f64', signer: governance,
    key: 'sha256:bf01c7fbd7419d7368d681e46c80b8fad169b539e12672c01ba76a16f78e2222', role: governance}
  tombstone: {digest: 'sha256:f95280ddaf6a05df29adbe1a09c7ad8c5a6d59882bb458f9317ba916131b4979', signer: governance, key: 'sha256:bf01c7fbd7419d7368d681e46c80b8fad169b539e12672c01ba76a16f78e2222',
    role: governance}
  exception: {digest: 'sha256:ec473c9e42db5c81250b3aa8a79e1115312c854eeed4004fd78f16128aa47e75', signer: on-call, key: 'sha256:26fa046ee4fac48b01f36be31a0c55eabe5d460893960f336b568b51bf2a49ff',
    role: exception-approver}
workspace: {name: triage-r1, bundle: 'sha256:1039ff0ee89b46f9e3234d527f4343823705416dfd496de79974caaa38fba9cb', checker: 'registry.example/modelseal@sha256:d2d2328e3359f3de3515871090d1316cbcdc5383204c204f9390788c3ef8618f',
  at: '2027-01-03T15:25:09Z'}
ledger:
  head: 25:sha256:95e78e496034220034c57b343667eb40fb908663f400fa7aca65bdb880efa0ff
  keys: ['sha256:b004b7d29f69fcf8a6b8ba16c929e12f9facef00f76e7088393bc582c81a8ded']
  answers:
    serving --at 2027-01-02T15:25:27Z:
    - namespace: prod
      workload: Pod/r7
      release: r7
      bundle: sha256:0300ce3aef7ccbdf08f50d3eaeaad4b0e4d59837d83b8d116df42e5c36b08eac
      bound: true
      approvers: [ana]
    serving --at 2027-01-02T15:25:32Z:
    - namespace: prod
      workload: Pod/r6
      release: r6
      bundle: sha256:002ffea38826de4de72861cd09a705b20e0bdad72160059c00b038f61b9baec4
      bound: true
      approvers: [ana]
    replay r7 --at 2027-01-02T15:25:27Z:
    - {release: r7, bundle: 'sha256:0300ce3aef7ccbdf08f50d3eaeaad4b0e4d59837d83b8d116df42e5c36b08eac', then: admitted}
    replay r7 --at 2027-01-02T15:25:32Z:
    - {release: r7, bundle: 'sha256:0300ce3aef7ccbdf08f50d3eaeaad4b0e4d59837d83b8d116df42e5c36b08eac', then: refused}
verdicts:
  a good release:
    given: [policy, releases, workloads, endpoint]
    at: '2027-01-02T15:25:09Z'
    status: 0
    codes: {}
  before it was signed:
    given: [policy, releases, workloads]
    at: '2026-12-31T15:25:09Z'
    status: 1
    codes:
      Deployment prod/triage: [ApprovalNotYetValid, EvaluationInFuture, RollbackFails]
      ModelRelease prod/r6: [ApprovalNotYetValid, EvaluationInFuture]
      ModelRelease prod/r7: [ApprovalNotYetValid, EvaluationInFuture, RollbackFails]
  after its permission ends:
    given: [policy, releases, workloads]
    at: '2027-01-23T15:25:09Z'
    status: 1
    codes:
      Deployment prod/triage: [PermissionExpired]
      ModelRelease prod/r7: [PermissionExpired]
  after its evaluation and approval end:
    given: [policy, releases, workloads]
    at: '2027-04-03T15:25:09Z'
    status: 1
    codes:
      Deployment prod/triage: [ApprovalExpired, EvaluationExpired, PermissionExpired, RollbackFails]
      ModelRelease prod/r6: [ApprovalExpired, EvaluationExpired]
      ModelRelease prod/r7: [ApprovalExpired, EvaluationExpired, PermissionExpired, RollbackFails]
  an exception for the permission:
    given: [policy, releases, workloads, judgements/exception]
    at: '2027-01-23T15:25:09Z'
    status: 0
    codes:
      Deployment prod/triage: [(PermissionExpired)]
      ModelRelease prod/r7: [(PermissionExpired)]
  after the exception ends:
    given: [policy, releases, workloads, judgements/exception]
    at: '2027-02-02T15:25:09Z'
    status: 1
    codes:
      Deployment prod/triage: [PermissionExpired]
      ModelRelease prod/r7: [PermissionExpired]
  before a withdrawal takes effect:
    given: [policy, releases, workloads, withdrawal]
    at: '2027-01-02T15:25:09Z'
    status: 0
    codes: {}
  a withdrawal:
    given: [policy, releases, workloads, withdrawal]
    at: '2027-01-04T15:25:09Z'
    status: 1
    codes:
      Deployment prod/triage: [Withdrawn]
      ModelRelease prod/r7: [Withdrawn]
  a reinstatement:
    given: [policy, releases, workloads, withdrawal, judgements/reinstatement]
    at: '2027-01-04T15:25:09Z'
    status: 0
    codes: {}
  a conflict:
    given: [policy, releases, workloads, judgements/conflict]
    at: '2027-01-02T15:25:09Z'
    status: 1
    codes:
      Deployment prod/triage: [InConflict]
      ModelRelease prod/r7: [InConflict]
  a resolved conflict:
    given: [policy, releases, workloads, judgements/conflict, judgements/resolution]
    at: '2027-01-02T15:25:09Z'
    status: 0
    codes: {}
  a denial:
    given: [policy, releases, workloads, judgements/data-use]
    at: '2027-01-02T15:25:09Z'
    status: 1
    codes:
      Deployment prod/triage: [UseDenied]
      ModelRelease prod/r7: [UseDenied]
  a corrected licence:
    given: [policy, releases, workloads, judgements/declaration]
    at: '2027-01-02T15:25:09Z'
    status: 1
    codes:
      Deployment prod/triage: [DecisionReopened]
      ModelRelease prod/r7: [DecisionReopened]
  a rejection:
    given: [policy, releases, workloads, judgements/rejection]
    at: '2027-01-02T15:25:09Z'
    status: 1
    codes:
      Deployment prod/triage: [Rejected]
      ModelRelease prod/r7: [Rejected]
  a retirement:
    given: [policy, releases, workloads, judgements/retirement]
    at: '2027-01-02T15:25:09Z'
    status: 1
    codes:
      Deployment prod/triage: [Retired]
      ModelRelease prod/r7: [Retired]
  a supersession:
    given: [policy, releases, workloads, judgements/supersession]
    at: '2027-01-02T15:25:09Z'
    status: 1
    codes:
      Deployment prod/triage: [Superseded]
      ModelRelease prod/r7: [Superseded]
  a tombstone:
    given: [policy, releases, workloads, judgements/tombstone]
    at: '2027-01-02T15:25:09Z'
    status: 0
    codes:
      Deployment prod/triage: [(Erased)]
      ModelRelease prod/r7: [(Erased)]
  a tombstone under a hold:
    given: [policy, releases, workloads, judgements/hold, judgements/tombstone]
    at: '2027-01-02T15:25:09Z'
    status: 1
    codes:
      Judgement tombstone: [LegalHold]
  further claims that vouch:
    given: [policy, releases, workloads, judgements/approval, judgements/build, judgements/deliverable, judgements/evaluation,
      judgements/selection]
    at: '2027-01-02T15:25:09Z'
    status: 0
    codes: {}
  a promoted release that was pruned:
    given: [policy, retained, workloads]
    at: '2027-01-02T15:25:09Z'
    status: 0
    codes: {}
  a promoted release after its permission ends:
    given: [policy, retained, workloads]
    at: '2027-01-23T15:25:09Z'
    status: 1
    codes:
      Deployment prod/triage: [PermissionExpired]
  a retained rejection:
    given: [policy, retained, retained-rejection, workloads]
    at: '2027-01-02T15:25:09Z'
    status: 1
    codes:
      Deployment prod/triage: [Rejected]
files: {claims/approval.json: 'sha256:ddb84c05acb039fcab5029274831f6e67c8d4e5b552807b739b91e748038afd6', claims/build.json: 'sha256:8de2dae0bd71399218f7f3c57cb02d4a44f5bc018b60330854016eca382f8139',
  claims/conflict.json: 'sha256:984d24436ba87b1b1fff34c8a0633b41a03811f061294437510a867c4d166c60', claims/data-use.json: 'sha256:1283bc216e0cc93634bf970d1ef3c859756074fe512a5cc823e9ee83a5d13cf0',
  claims/declaration.json: 'sha256:f054745416c1d89bf3199688db87dda55add3f8cdf94896d012b801bac78c3bd', claims/deliverable.json: 'sha256:79aca9de5a0d657c63b0e0af0fba78ae7c7c90dfe726a0365376bf64ca12dceb',
  claims/evaluation.json: 'sha256:24bdcd2b338ed2924ddd278e591491aa4fe814bf894b432a37413e11cc088bcb', claims/exception.json: 'sha256:252d81b556aa66f8d839ef9b464300df45fdbbc9b406f6d25f81131788e993ae',
  claims/hold.json: 'sha256:18387a2d36060ceb0b1895b2b94e5abc986d97cce861a8eae0d6827230c5355b', claims/reinstatement.json: 'sha256:e020733d37b265299dae8997e7d5b2e82ae3c9292d7785555edf4e181b048f74',
  claims/rejection.json: 'sha256:3eed2fe5661e0be760127ea1952f24e644430c6b5904256ebd828241967f36c3', claims/resolution.json: 'sha256:826f2892d734bef595f2d7521797ee950ccc62f565d27db07de900078458d82c',
  claims/retirement.json: 'sha256:4eeb7af5c07671f6d611061298cb7f167ee9258014a653b9ae54fd1d03fe2fae', claims/selection.json: 'sha256:b79ef015e29ad5ac58e3cf2636fc60e11c78cfb9809739739c13ddf15453920e',
  claims/supersession.json: 'sha256:54e1107c7bf44dbac4ff7f72943445934cb9a9e0eb2177b6208530fc95c5c6f6', claims/tombstone.json: 'sha256:deb227f92ecfb1ae0eeef2f43e524c1034e68ac1287b8a1ab8c29d87298b22fe',
  ledger.jsonl: 'sha256:18db276779ef3514f751e909b8c724983451457e2bb41234cacc52f2a66bb5eb', pins.json: 'sha256:8a6c578cd06a65ae238dda3fbeac208d41a1ae4f3fbccbf467286973f5cfe7fb',
  records.jsonl: 'sha256:930d33ec9437b11df4ec9d6634836f665422b1615d6591b30e5812fb0bbf53c4', resources/endpoint.yaml: 'sha256:6a14d8214f45f352d1b39fc2c07996947508bc1abe8c327a6f3761952d44c0d6',
  resources/judgements/approval.yaml: 'sha256:36afbd028a925e35f34a38bcda8ab0f28808e858c8193cfa71598ef36a99c41c', resources/judgements/build.yaml: 'sha256:5d1ea2b49a298928253e7072c4a564e20e4b19ae1c3e74cd8dc0742e919b169c',
  resources/judgements/conflict.yaml: 'sha256:60a873f9a4824e3e87a097163682e96aa4437ae09784eb0f183838c2fde0b988', resources/judgements/data-use.yaml: 'sha256:ee7f846f0107d6b315a08266954b62c9eb750a7e923e445ed5dd00fed842f30f',
  resources/judgements/declaration.yaml: 'sha256:7cd4736b652858cffe43c04fb16a248c21116cd207fd658fb5fe62245f8a68ec', resources/judgements/deliverable.yaml: 'sha256:49665a00e706b9e942ef02f4b60beb07e99f1e7f0fbd0b2131e2e5d5e28b5670',
  resources/judgements/evaluation.yaml: 'sha256:62ac89c0f3401ede60e1bf240da033b85a499b6d98abcecbf00eb74800355848', resources/judgements/exception.yaml: 'sha256:49974631c9e18200d7f875ee97a01c4c6245fa4a638d98367fa9b0957ed515b5',
  resources/judgements/hold.yaml: 'sha256:63511c767beb4b1b07947214fa32b151dfbdaa34ef6ba738ca9348a1841dd725', resources/judgements/reinstatement.yaml: 'sha256:6767d5bb5cddb3523dc9ca0b9f99cca162285c919259ad2cdaa5879f3180cf91',
  resources/judgements/rejection.yaml: 'sha256:4a84e78b91f04f04fb659539870c58dd58dc75b771e8f92985b85712c9495878', resources/judgements/resolution.yaml: 'sha256:cf324778919835caba3cea444aedd1db8cf2d6938b87f5d486138a839427815e',
  resources/judgements/retirement.yaml: 'sha256:30ef7dd2450e6c2dbbaf1b80e5e554a93153ac6026fb46e2d01bb9f7807a5dbb', resources/judgements/selection.yaml: 'sha256:1d6690bc042ea90f4aed266bfbd0553449cbd553652168fb3f30ccebea7b493b',
  resources/judgements/supersession.yaml: 'sha256:712977d739f048932f458dbf2cf18f2c253bfa70509fe04859716eff216c163f', resources/judgements/tombstone.yaml: 'sha256:900651954520a7fbf4327db2a591169e7883c5f3fa01187fc5984582971ef5eb',
  resources/ledger.yaml: 'sha256:bcea4ada6d14ac5eea5cfa6494584c17a9bb93c0b99e0a9532d8be835392f662', resources/policy.yaml: 'sha256:5fc0a87537f76e291f5d74919b9f77edd88b0f6066fb1b2d594b9ebde577c865',
  resources/releases.yaml: 'sha256:c547e4eca1e0a8c700030cd1ebd7aade9d84c620e7df4f7a93289b626b6b759a', resources/retained-rejection.yaml: 'sha256:9ffa05c2eb42e94f64cfd986e435bf410a769c0f25e6374a4b572ca0f3e456de',
  resources/retained.yaml: 'sha256:2c406da0a4250568e46a4f15e3c1155dc6e6004106da3b702440b8a9e067421d', resources/rollback.yaml: 'sha256:69d744d1c2d2b43c9b985f96b9936791f2ddb4166922c3450d89e6d533290d1a',
  resources/withdrawal.yaml: 'sha256:86361a454075f823dd53d7259857eed74f8c423f12022eb9db25b747a33547e1', resources/workloads.yaml: 'sha256:867b1ca6cfc627b9ef65c547688fb118d1466d545db2ccaf18109e4aa08428fe',
  workspace/deployment.yaml: 'sha256:a23e43e004209b8f609e1ecd6aaa1b65b95ede5d7c69ea3bd93b087490527705', workspace/hp: 'sha256:93969d193161ae6fbd17b30055a9ed9789cb4bd80a7df0c6df15d3dd98fd7591',
  workspace/model/model.safetensors: 'sha256:1b51f43b431fb1732bb64db4e830795ccb5171e9de39b452d09d37c5a5e74422', workspace/model/notes/read me.txt: 'sha256:b35e09fa2ced9ebcad9d16336fb961146fe34bfbebc562679da85f8a314c9dca',
  workspace/model/notes/Ａ.txt: 'sha256:a1fce4363854ff888cff4b8e7875d600c2682390412a8cf79b37d0b11148b0fa', workspace/model/notes/😀.txt: 'sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
  workspace/model/tokenizer.json: 'sha256:53318f1bcb5df25d415ec57b21a15300f3686727a235a4c4ac9c93e97ea88423', workspace/modelseal.yaml: 'sha256:20443e1930d1c38f0f3e4147f882e6470a756990e4cbb45a7d1a31a35d874351',
  workspace/policy.yaml: 'sha256:0986a34d0688314d1b168a40de5ab09ba741662e1608519139e7deb0f931b971', workspace/releases/imported.jsonl: 'sha256:78202653332b34eef6a7e4af0d815b0007fa1cd4289aded723afae679e5bf64f',
  workspace/releases/triage-r1/claims/approval-4aae01943966.json: 'sha256:08cbebcc476344168a02a6adb2db61b60d24fce7273ac50591d8546007fea7b5',
  workspace/releases/triage-r1/claims/build-d0a787720d41.json: 'sha256:c9ba10a7f311d24270c3ecaf8a13fb87dca32d75b5f91c6c782faa0ddd0ca080',
  workspace/releases/triage-r1/claims/data-use-0a4e01eea872.json: 'sha256:71cc14faabacbb9fa326d337cead3add5d02687f201ee25da6ba03826940131c',
  workspace/releases/triage-r1/claims/data-use-73aea2b8d7eb.json: 'sha256:a82ce4147eb497d07bf7cab898d3b79b979300c69eaeaef48365516c6912855f',
  workspace/releases/triage-r1/claims/evaluation-019f72fadc04.json: 'sha256:ff8e0aab0d3f5e47b0ad1df2c453f21fe356339e9c85588f41c9a07fc4ffa00f',
  workspace/releases/triage-r1/records.jsonl: 'sha256:137c5671dcdd8b32cae025d85b6dcc49f2cad9a3432d339a4cc1e0dcb8430f34',
  workspace/releases/triage-r1/release.json: 'sha256:185ef426ef2b8b8e0ff77ab92b227d472893e975bfdc9c9b1a031548c91707a7',
  workspace/rendered.yaml: 'sha256:0f32f3efa4e41d2d1870634d42e37b852dd642f5fbf85f6e63431743fe4628f3', workspace/test.jsonl: 'sha256:389a16963e9cc6830535a9c83b4dc33ac6f8c6cb2067b9f9886fd3600d892590',
  workspace/train.jsonl: 'sha256:6a6a3d795e973e2e6650d30b243cb5c9dc36576a12fe1575e98d481a4260dc36', workspace/train.sh: 'sha256:ed183d67207df065a11e1289f19d34cc2abbc5448dea952683cfe9728c342b95'}
