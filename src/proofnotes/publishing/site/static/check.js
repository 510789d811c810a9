// Reads pages' formulas from standard input, and writes each page's faults as [index, message].
const pages = await new Response(Deno.stdin.readable).json();
console.warn = () => {}; // KaTeX warns of letters that its fonts lack, which the browser supplies

const faultsOf = ({ macros, formulas }) => {
  const [setChecked, setTyped] = [{}, macros].map(proofnotes.typesetter);
  return formulas.flatMap(([latex, display, isTyped], index) => {
    try {
      (isTyped ? setTyped : setChecked)(latex, display);
      return [];
    } catch (error) {
      return [[index, error.rawMessage ?? error.message]];
    }
  });
};
console.log(JSON.stringify(pages.map(faultsOf)));
