import { useState } from "preact/hooks";

import { text } from "./text";

export function DropZone({ file, onFile }: { file?: File; onFile: (file: File) => void }) {
  const [isOver, setOver] = useState(false);
  const take = (files?: FileList | null) => {
    if (files?.[0]) onFile(files[0]);
  };
  return (
    <label
      class={`drop-zone ${isOver ? "over" : ""} ${file ? "filled" : ""}`}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        take(event.dataTransfer?.files);
      }}
    >
      <strong>{file?.name ?? text.drop}</strong>
      <span class="quiet">{file ? text.drop : text.formats}</span>
      <input
        class="unseen"
        type="file"
        onChange={({ currentTarget: input }) => {
          take(input.files);
          // Otherwise choosing the same file again, once corrected, would go unnoticed.
          input.value = "";
        }}
      />
    </label>
  );
}
