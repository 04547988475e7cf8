/** An agent's card in A2A 1.0, as it is written in JSON. */
export interface AgentCard {
  name: string;
  description: string;
  version: string;
  supportedInterfaces: { url: string; protocolBinding: 'JSONRPC'; protocolVersion: '1.0' }[];
  capabilities: { streaming?: boolean; pushNotifications?: boolean };
  securitySchemes?: Record<string, { httpAuthSecurityScheme: { scheme: string } }>;
  securityRequirements?: { schemes: Record<string, { list: string[] }> }[];
  defaultInputModes: string[];
  defaultOutputModes: string[];
  skills: { id: string; name: string; description: string; tags: string[] }[];
}

export interface DescribedAgent {
  id: string;
  name: string;
  description: string;
  version: string;
  tags: string[];
  inputModes: string[];
  outputModes: string[];
}

/** It claims no capability and no security scheme, which are its host's to add. */
export function agentCard(agent: DescribedAgent, url: string): AgentCard {
  const { id, name, description, version, tags } = agent;
  return {
    name,
    description,
    version,
    supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: {},
    defaultInputModes: agent.inputModes,
    defaultOutputModes: agent.outputModes,
    // A2A requires tags, and in its encoding an empty list is an absent one.
    skills: [{ id, name, description, tags: tags.length > 0 ? tags : [id] }],
  };
}
