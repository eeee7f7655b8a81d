# kubectl patch configmap argocd-cm --namespace argocd --type merge --patch-file health.yaml
data:
  resource.customizations.health.modelseal.dev_ModelRelease: &health |
    local status = obj.status or {}
    if status.observedGeneration ~= obj.metadata.generation then
      return {status = "Progressing", message = "Waiting for the modelseal operator"}
    end

    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local ready = conditions.Ready or {}
    local reconciling = conditions.Reconciling or {}
    local stalled = conditions.Stalled or {}

    if stalled.status == "True" then
      return {status = "Degraded", message = stalled.message}
    elseif reconciling.status == "True" then
      return {status = "Progressing", message = reconciling.message}
    elseif ready.status == "True" then
      return {status = "Healthy", message = ready.message}
    elseif ready.status == "False" then
      return {status = "Degraded", message = ready.message}
    end
    return {status = "Progressing", message = ready.message}
  resource.customizations.health.modelseal.dev_ModelEndpoint: *health
  resource.customizations.health.modelseal.dev_Withdrawal: *health
  resource.customizations.health.modelseal.dev_Judgement: *health
  resource.customizations.health.modelseal.dev_ModelRollback: *health
