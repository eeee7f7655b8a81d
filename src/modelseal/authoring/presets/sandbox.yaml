# Pods serve exactly the files, config and images that were built. Nobody has to sign.
quorum: 0
requireBuilds: false
requirePermissions: false
separateDuties: false
recovery: None
