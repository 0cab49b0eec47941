import { useLayoutEffect, useState } from "preact/hooks";

import { access } from "../api/http";
import { Console } from "./console";
import { KeyForm } from "./key_form";

export function App() {
  const [needsKey, setNeedsKey] = useState(false);
  useLayoutEffect(() => access.addEventListener("refused", () => setNeedsKey(true)), []);
  return needsKey ? <KeyForm onAccepted={() => setNeedsKey(false)} /> : <Console />;
}
